export const pullSettingsShape = {};
