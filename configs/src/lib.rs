//! Lambeer's default settings, rule files, presets and maps, embedded (internal)
