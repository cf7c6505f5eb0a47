declare module "email-providers" {
  const hosts: string[];
  export default hosts;
}

declare module "street-types" {
  const types: { suffix: string; abbrs: string[]; standardAbbr: string }[];
  export default types;
}
