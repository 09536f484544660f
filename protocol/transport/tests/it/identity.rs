use std::fs;

use lambeer_transport::*;

#[test]
fn an_identity_survives_a_restart_and_a_windows_editor() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/folder/identity.pem");
    let first = Identity::load_or_create(&path).unwrap().fingerprint();
    assert_eq!(Identity::load_or_create(&path).unwrap().fingerprint(), first);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o777, 0o600);

    let edited = fs::read_to_string(&path).unwrap().lines().collect::<Vec<_>>().join("\r\n");
    fs::write(&path, format!("\u{feff}{edited}")).unwrap();
    assert_eq!(Identity::load_or_create(&path).unwrap().fingerprint(), first);
}

#[test]
fn a_damaged_file_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("identity.pem");
    Identity::load_or_create(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    for length in [0, 100, whole.len() - 60] {
        fs::write(&path, &whole[..length]).unwrap();
        let error = Identity::load_or_create(&path).unwrap_err().to_string();
        assert!(error.contains("identity.pem"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), &whole[..length]);
    }
}

#[test]
fn a_certificate_for_another_key_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.pem", "b.pem"].map(|name| folder.path().join(name));
    paths.iter().for_each(|path| _ = Identity::load_or_create(path).unwrap());
    assert!(matches!(Identity::load(&paths[0], &paths[1]), Err(IdentityError::Mismatch { .. })));
}

#[test]
fn seeds_repeat_and_fingerprints_parse() {
    let fingerprint = Identity::from_seed(7).fingerprint();
    assert_eq!(Identity::from_seed(7).fingerprint(), fingerprint);
    assert_ne!(Identity::from_seed(8).fingerprint(), fingerprint);
    assert_eq!(fingerprint.to_string().parse(), Ok(fingerprint));
    assert!("abcd".parse::<Fingerprint>().is_err());
}
