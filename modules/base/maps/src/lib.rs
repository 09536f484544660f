//! Lambeer's built-in maps and its map folder loader (internal)
