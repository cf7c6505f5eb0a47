# A property manager's buildings, then their units, then the units' photos. Each layer is checked against the last.

codeLists:
  unitStatus: { V: vacant, O: occupied, R: reserved }

entities:
  Building:
    fields:
      reference: { kind: code, identifier: true, exclusive: true }
      name: {}
      address: address
      city: place
      postcode: postcode
      yearBuilt: number
  Unit:
    fields:
      reference: { kind: code, identifier: true, exclusive: true }
      bedrooms: number
      rent: money
      status: {}
  Photo:
    fields:
      url: {}
      caption: {}

sources:
  pms:
    description: The property management system.
    timeZone: America/Chicago
    currency: USD
    facets:
      Building:
        key: building_id
        timestamp: updated_at
        deleted: is_deleted
        fields:
          reference: building_id
          address: location.street
          city: location.city
          postcode: location.zip
      Unit:
        key: [Building, Unit No]
        fields:
          reference: $externalId
          bedrooms: Beds
          rent: Monthly Rent
          status: { from: Status, codes: unitStatus, default: unknown }
        edges:
          - { rel: building, externalId: Building }
      Photo:
        key: photo_id
        fields:
          caption: { expr: '$uppercase($substring(room, 0, 1)) & $substring(room, 1)' }
        edges:
          - { rel: unit, externalId: { expr: 'building & "|" & unit' } }
    checks:
      - { check: required, type: Building, field: [address, postcode] }
      - { check: count, type: Building, min: 2 }
      - { check: orphans, type: Unit, rel: building }
      - { check: range, type: Unit, field: rent, min: 300, max: 20000 }
      - { check: codes, type: Unit, field: status }
      - { check: childless, type: Unit, rel: building }
      - { check: orphans, type: Photo, rel: unit }
      - { check: unique, type: Photo, field: url, action: warn }
      - { check: drift }
      # - { check: freshness, maxAge: 26h }
      # - { check: urls, type: Photo, field: url }

# What a listings site gets: onefold export --feed partner --out partner.ndjson
feeds:
  partner:
    entity: Building
    fields: { reference: reference, name: name, address: address, city: city }
    children:
      units:
        entity: Unit
        rel: building
        where: { status: [vacant, reserved] }
        orderBy: reference
        fields: { reference: reference, bedrooms: bedrooms, rent: rent.amount, currency: rent.currency }
        children:
          photos: { entity: Photo, rel: unit, orderBy: url, fields: { url: url, caption: caption } }
    pauseOn: [pms]
