//! Map geometry and the movement step that Lambeer's server and clients share (internal)
