//! The kernel that Lambeer's game modules are written against
