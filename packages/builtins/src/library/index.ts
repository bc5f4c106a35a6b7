// The order in which a realm is set up.
export {};
