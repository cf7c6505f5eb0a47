rule_files: [alerts.yml]

scrape_configs:
  - job_name: onefold
    scrape_interval: 30s
    authorization:
      credentials_file: onefold.key # onefold keys create prometheus --role read > onefold.key
    static_configs:
      - targets: ["127.0.0.1:7400"]
