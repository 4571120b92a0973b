// Compiling this file builds the precompiled header that every target shares.
