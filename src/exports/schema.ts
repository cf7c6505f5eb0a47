export const feedSettingsShape = {};
