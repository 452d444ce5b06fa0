/**
 * Node 20 has no middle compiler tier, and optimises warm code early. In a server that is seconds old, those threads
 * take more from the server and its workers than they give back, so we let code get hotter first.
 */
export const OPTIMISER_FLAGS = process.versions.node.startsWith("20.") ? ["--interrupt-budget=1000000"] : [];
