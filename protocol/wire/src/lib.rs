//! Lambeer's messages, framing and snapshot codecs (internal)
