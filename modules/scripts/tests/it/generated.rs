//! The type definitions and the reference, which are written from the API's tables and the kernel's events.
//!
//! After a change to either, `LAMBEER_WRITE=1 cargo test -p lambeer-scripts generated` writes them again.

use std::fmt::Write;
use std::path::Path;

use heck::ToSnakeCase;
use lambeer_scripts::{Documented, documented, testing};
use lambeer_sim::{Game, Plugin, Setup};
use syn::{Attribute, Expr, Fields, GenericArgument, Item, Lit, Meta, PathArguments, Type};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SHAPES: &str = include_str!("../../authoring/shapes.d.luau");
const NOTICE: &str = "This is written from the server's source, so do not edit it.";

struct Event {
    type_name: String,
    help: String,
    /// The name, the type and the help of each.
    fields: Vec<[String; 3]>,
    /// The type that it is only a wrapper of.
    wraps: Option<String>,
}

/// Returns a doc comment as one line, without its links.
fn help_of(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    let mut help = Vec::from_iter(lines).join(" ");
    while let Some((before, link)) = help.split_once("](") {
        help = format!("{before}{}", link.split_once(')').unwrap().1);
    }
    help.replace(['[', ']'], "")
}

fn serde_of(attributes: &[Attribute]) -> String {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident("serde")).map(|list| list.tokens.to_string()).collect()
}

fn in_luau(rust: &Type) -> String {
    let Type::Path(path) = rust else { return "string".into() };
    let last = path.path.segments.last().unwrap();
    let inner = || match &last.arguments {
        PathArguments::AngleBracketed(inner) => match &inner.args[0] {
            GenericArgument::Type(inner) => in_luau(inner),
            _ => unreachable!("only a Cow begins with a lifetime"),
        },
        _ => unreachable!("it is asked only of generic types"),
    };
    match last.ident.to_string().as_str() {
        "Option" => format!("{}?", inner()),
        "Vec" => format!("{{ {} }}", inner()),
        "Map" => "{ [string]: any }".into(),
        "bool" => "boolean".into(),
        "f32" | "f64" | "u32" | "usize" | "Duration" => "number".into(),
        "String" | "Cow" | "Name" | "Identity" | "SpeciesId" | "BodyPart" => "string".into(),
        "Intent" => r#""interact" | "open" | "take" | "build""#.into(),
        "Vec3" => "vector".into(),
        "ActorId" => "Player".into(),
        other => other.trim_end_matches("Id").into(),
    }
}

fn events() -> Vec<Event> {
    let sim = Path::new(ROOT).join("../base/sim/src");
    let files = std::fs::read_dir(sim.join("events")).unwrap().map(|file| file.unwrap().path());
    let sources = files.chain([sim.join("events.rs")]).map(|file| std::fs::read_to_string(file).unwrap());
    let items = sources.flat_map(|source| syn::parse_file(&source).unwrap().items);
    let structs = items.filter_map(|item| if let Item::Struct(it) = item { Some(it) } else { None });
    let is_serialized = |attribute: &syn::Attribute| {
        attribute.meta.require_list().is_ok_and(|list| list.tokens.to_string().contains("Serialize"))
    };
    let structs = structs.filter(|it| it.attrs.iter().any(is_serialized));
    let mut events = Vec::from_iter(structs.map(|it| {
        let shown = it.fields.iter().filter(|field| serde_of(&field.attrs) != "skip");
        let fields = shown.filter_map(|field| {
            let renamed = serde_of(&field.attrs).split('"').nth(1).map(str::to_owned);
            Some([
                renamed.unwrap_or(field.ident.as_ref()?.to_string()),
                in_luau(&field.ty),
                help_of(&field.attrs),
            ])
        });
        let wraps =
            if let Fields::Unnamed(it) = &it.fields { Some(in_luau(&it.unnamed[0].ty)) } else { None };
        Event { type_name: it.ident.to_string(), help: help_of(&it.attrs), fields: fields.collect(), wraps }
    }));
    events.sort_by(|a, b| a.type_name.cmp(&b.type_name));
    events
}

/// What the kernel has exposed: its events, its attempts, and the fields of each attempt that may be changed.
#[derive(Default)]
struct Exposed {
    events: Vec<String>,
    attempts: Vec<(String, Vec<&'static str>)>,
}

fn exposed() -> Exposed {
    let seen = std::rc::Rc::new(std::cell::RefCell::new(Exposed::default()));
    let noted = seen.clone();
    let mut blueprint = lambeer_testkit::standard();
    blueprint.modules.push(Plugin::new("spy", move |setup: &mut Setup<()>| {
        let events = setup.event_names().into_iter().map(str::to_owned).collect();
        let attempts =
            setup.attempt_names().into_iter().map(|name| (name.to_owned(), setup.adjustable_of(name)));
        noted.replace(Exposed { events, attempts: attempts.collect() });
        Ok(())
    }));
    Game::new(blueprint).unwrap();
    seen.take()
}

fn all() -> impl Iterator<Item = Documented> {
    documented().chain(testing::documented())
}

/// Splits a function's type into its generics, its parameters and its results.
fn split(signature: &str) -> (&str, &str, &str) {
    let open = signature.find('(').unwrap();
    let (head, results) = signature.rsplit_once(") -> ").unwrap();
    (&signature[..open], &head[open + 1..], results)
}

fn write_table(out: &mut String, path: &str, indent: &str) {
    let mut inner_tables = Vec::new();
    for Documented { path: whole, signature, help, .. } in all() {
        match whole.strip_prefix(&format!("{path}.")).map(|name| name.split_once('.').ok_or(name)) {
            Some(Err(name)) => writeln!(out, "{indent}--- {help}\n{indent}{name}: {signature},").unwrap(),
            Some(Ok((table, _))) if !inner_tables.contains(&table) => inner_tables.push(table),
            _ => {}
        }
    }
    for table in inner_tables {
        writeln!(out, "{indent}{table}: {{").unwrap();
        write_table(out, &format!("{path}.{table}"), &format!("{indent}\t"));
        writeln!(out, "{indent}}},").unwrap();
    }
}

fn definitions() -> String {
    let mut out = format!("-- The types of Lambeer's script API, for an editor. {NOTICE}\n\n{SHAPES}");
    for class in ["Item", "Player", "Creature", "Thing", "Client"] {
        writeln!(out, "\ndeclare extern type {class} with").unwrap();
        for Documented { path, signature, help, .. } in all() {
            match path.strip_prefix(class).map(|member| member.split_at(1)) {
                Some((".", name)) => writeln!(out, "\t--- {help}\n\t{name}: {signature}").unwrap(),
                Some((_, name)) => {
                    let (_, parameters, results) = split(signature);
                    let comma = if parameters.is_empty() { "" } else { ", " };
                    writeln!(out, "\t--- {help}\n\tfunction {name}(self{comma}{parameters}): {results}")
                        .unwrap();
                }
                None => {}
            }
        }
        out += "end\n";
    }
    for Event { type_name, help, fields, wraps } in events() {
        let fields: String =
            fields.iter().map(|[name, of, help]| format!("\t--- {help}\n\t{name}: {of},\n")).collect();
        let body = wraps.unwrap_or(format!("{{\n{fields}}}"));
        writeln!(out, "\n--- {help}\nexport type {type_name} = {body}").unwrap();
    }
    for table in ["lambeer", "game"] {
        writeln!(out, "\ndeclare {table}: {{").unwrap();
        write_table(&mut out, table, "\t");
        out += "}\n";
    }
    for Documented { path, signature, help, .. } in
        testing::documented().filter(|it| !it.path.contains(['.', ':']))
    {
        writeln!(out, "\n--- {help}\ndeclare {path}: {signature}").unwrap();
    }
    out
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn write_entries(out: &mut String, entries: impl Iterator<Item = Documented>) {
    let mut heading = "";
    for Documented { section, path, signature, help } in entries {
        if std::mem::replace(&mut heading, section) != section {
            writeln!(out, "\n## {section}\n\n| Name | Type | |\n|---|---|---|").unwrap();
        }
        writeln!(out, "| `{path}` | `{}` | {} |", cell(signature), cell(help)).unwrap();
    }
}

fn write_event(out: &mut String, event: &Event, adjustable: &[&str]) {
    let help = event.help.trim_start_matches("Attempt: ");
    let field = |[name, of, _]: &[String; 3]| match adjustable.contains(&name.as_str()) {
        true => format!("**`{name}: {of}`**"),
        false => format!("`{name}: {of}`"),
    };
    let fields = match &event.wraps {
        Some(inner) => format!("those of `{}`", inner.to_snake_case()),
        None => Vec::from_iter(event.fields.iter().map(field)).join(", "),
    };
    let sentence = format!("{}{}", help[..1].to_uppercase(), &help[1..]);
    writeln!(out, "| `{}` | {} | {} |", event.type_name.to_snake_case(), cell(&fields), cell(&sentence))
        .unwrap();
}

fn reference() -> String {
    let mut out = format!(
        "<!-- {NOTICE} -->\n\n# Script reference\n\n\
         This lists all that a script can do. [Writing a script](scripts.md) explains it, and builds one.\n\n\
         A mistake in a call raises an error. When it is the game that says no, a function returns `false` or `nil`, and\n\
         a reason such as `no_room`. A `position` to search around needs a `radius` too, which counts height.\n"
    );
    write_entries(&mut out, documented());
    writeln!(out, "\n## Tables\n\n```luau\n{}```", SHAPES.replace("export ", "")).unwrap();
    let exposed = exposed();
    out += "\n## Events\n\n`lambeer.d.luau` explains each field, and has a type for each event, such as `WasHit`. A module's own\n\
            events, such as `farming.harvested`, are on [its page](../README.md#the-games-modules).\n\n\
            | Name | Fields | |\n|---|---|---|\n\
            | `loaded` | | This script has been started, at a start of the server or during play. |\n";
    for event in events().iter().filter(|it| exposed.events.contains(&it.type_name.to_snake_case())) {
        write_event(&mut out, event, &[]);
    }
    out += "\n## Attempts\n\nA review may change the fields in bold. It cannot veto `leave` or `choosing_spawn`. It can\n\
            only lower `places`, only clear `is_downed`, and only take entries out of `spawns`.\n\n| Name | Fields | |\n|---|---|---|\n";
    for event in events() {
        if let Some((_, fields)) =
            exposed.attempts.iter().find(|(name, _)| *name == event.type_name.to_snake_case())
        {
            write_event(&mut out, &event, fields);
        }
    }
    write_entries(&mut out, testing::documented());
    out
}

#[test]
fn the_kernel_exposes_every_event_and_attempt_that_it_has() {
    let exposed = exposed();
    assert!(events().len() > 30);
    for Event { type_name, help, .. } in events() {
        let name = type_name.to_snake_case();
        let is_attempt = help.starts_with("Attempt:");
        assert_eq!(exposed.attempts.iter().any(|(known, _)| *known == name), is_attempt, "{name}");
        assert_eq!(exposed.events.contains(&name), !is_attempt || help.contains("an event too"), "{name}");
    }
}

#[test]
fn the_definitions_and_the_reference_are_up_to_date() {
    for (file, text) in
        [("authoring/lambeer.d.luau", definitions()), ("../../docs/developers/script-api.md", reference())]
    {
        let path = Path::new(ROOT).join(file);
        if std::env::var_os("LAMBEER_WRITE").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == text,
            "{file} is stale; the top of this file says what to run"
        );
    }
}
