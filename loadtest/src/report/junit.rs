//! JUnit XML, which CI systems show as a list of tests.

use std::io;

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) outcome: Outcome,
}

pub(crate) enum Outcome {
    Passed,
    Failed(String),
    /// It could not be judged, and that is a fault.
    Error(String),
    Skipped(String),
}

impl Case {
    /// Returns the name and the message of the element that says why it did not pass.
    fn remark(&self) -> Option<(&'static str, &str)> {
        match &self.outcome {
            Outcome::Passed => None,
            Outcome::Failed(message) => Some(("failure", message)),
            Outcome::Error(message) => Some(("error", message)),
            Outcome::Skipped(message) => Some(("skipped", message)),
        }
    }

    fn write(&self, suite: &str, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let name = legal(&self.name);
        let case = xml.create_element("testcase").with_attributes([("classname", suite), ("name", &name)]);
        let Some((kind, message)) = self.remark() else { return case.write_empty().map(drop) };
        case.write_inner_content(|xml| {
            xml.create_element(kind).with_attribute(("message", &*legal(message))).write_empty().map(drop)
        })
        .map(drop)
    }
}

/// Returns one suite of cases, with the text that the terminal was shown.
pub(crate) fn document(suite: &str, cases: &[Case], printed: &str) -> Result<String> {
    let suite = legal(&format!("lambeer-loadtest.{suite}"));
    let count = |kind| cases.iter().filter(|case| case.remark().is_some_and(|it| it.0 == kind)).count();
    let totals = [
        ("tests", cases.len()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ]
    .map(|(name, total)| (name, total.to_string()));
    let attributes = totals.iter().map(|(name, total)| (*name, total.as_str())).chain([("name", &*suite)]);

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(attributes).write_inner_content(|xml| {
            cases.iter().try_for_each(|case| case.write(&suite, xml))?;
            xml.create_element("system-out").write_text_content(BytesText::new(&legal(printed))).map(drop)
        })?;
        Ok(())
    })?;
    Ok(String::from_utf8(xml.into_inner())? + "\n")
}

/// A server chooses some of the text, and XML has no way to write some characters, even escaped.
fn legal(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
