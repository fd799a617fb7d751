//! The source runs one way: each layer imports only those before it, and no files import each other.
//!
//! A path counts as an import of the file that defines the item, through any re-exports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, Macro, UseTree, Visibility};
use walkdir::WalkDir;

const LAYERS: [&str; 15] = [
    "base",
    "os",
    "input",
    "condition",
    "grid",
    "picture",
    "sat",
    "puzzle",
    "hints",
    "checker",
    "engine",
    "kinds",
    "job",
    "request",
    "cli",
];

/// The names that lead from the crate's root to a module or an item.
type ItemPath = Vec<String>;

/// The paths that one file mentions.
#[derive(Default)]
struct Mentions {
    /// What its `use` lines bring in, by the name that it then has.
    used: BTreeMap<String, ItemPath>,
    imported: Vec<ItemPath>,
}

impl Mentions {
    fn add_use(&mut self, tree: &UseTree, prefix: &[String], is_re_export: bool) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(path) => {
                return self.add_use(&path.tree, &extended(&path.ident), is_re_export);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add_use(tree, prefix, is_re_export));
            }
            UseTree::Glob(_) => return self.imported.push(prefix.into()),
            UseTree::Name(name) if name.ident == "self" => {
                (prefix.last().unwrap().clone(), prefix.into())
            }
            UseTree::Name(name) => (name.ident.to_string(), extended(&name.ident)),
            UseTree::Rename(rename) => (rename.rename.to_string(), extended(&rename.ident)),
        };
        self.imported.extend((!is_re_export).then(|| path.clone()));
        self.used.insert(name, path);
    }

    /// A macro's arguments are not parsed, so take every `a::b` among its tokens.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (ItemPath::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
                token => {
                    if std::mem::take(&mut colons) != 2 {
                        self.add_path(std::mem::take(&mut path));
                    }
                    match token {
                        TokenTree::Ident(name) => path.push(name.to_string()),
                        TokenTree::Group(group) => self.add_tokens(group.stream()),
                        _ => {}
                    }
                }
            }
        }
        self.add_path(path);
    }

    fn add_path(&mut self, path: ItemPath) {
        self.imported.extend((path.len() > 1).then_some(path));
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(&item.tree, &[], !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.add_tokens(call.tokens.clone());
    }

    /// Modules inside a file are its tests, which may use anything.
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// Every file of `src` by its module's path.
struct Crate(BTreeMap<ItemPath, Mentions>);

impl Crate {
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
        let sources = files.filter(|file| file.extension().is_some_and(|ending| ending == "rs"));
        let modules = sources.filter(|file| !file.ends_with("main.rs")).map(|file| {
            let mut mentions = Mentions::default();
            mentions.visit_file(&syn::parse_file(&fs::read_to_string(&file).unwrap()).unwrap());
            let inside = file.strip_prefix(&root).unwrap().with_extension("");
            let names = inside.iter().map(|name| name.to_string_lossy().into_owned());
            (names.filter(|name| name != "mod" && name != "lib").collect(), mentions)
        });
        Self(modules.collect())
    }

    /// The module that defines what `path` means in `module`. Other crates' items give `module`.
    fn defining(&self, module: &[String], path: &[String]) -> ItemPath {
        let Some((first, rest)) = path.split_first() else { return module.into() };
        let child = [module, &path[..1]].concat();
        match (first.as_str(), self.0[module].used.get(first)) {
            ("crate", _) => self.defining(&[], rest),
            ("self", _) => self.defining(module, rest),
            ("super", _) => self.defining(&module[..module.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.defining(&child, rest),
            (_, Some(used)) if used[0] != *first => self.defining(module, &[used, rest].concat()),
            _ => module.into(),
        }
    }

    /// Each pair of an importing and an imported module.
    fn imports(&self) -> BTreeSet<(String, String)> {
        let pairs = self.0.iter().flat_map(|(module, mentions)| {
            mentions.imported.iter().map(move |path| (module, self.defining(module, path)))
        });
        let others = pairs.filter(|(from, to)| *from != to && !to.is_empty());
        others.map(|(from, to)| (from.join("::"), to.join("::"))).collect()
    }
}

fn layer(module: &str) -> usize {
    let name = module.split("::").next().unwrap();
    LAYERS
        .iter()
        .position(|&layer| layer == name)
        .unwrap_or_else(|| panic!("{module} has no layer"))
}

#[test]
fn no_import_runs_to_a_later_layer() {
    let imports = Crate::read().imports();
    assert!(imports.contains(&("sat::formula".into(), "os::budget".into())));
    let upward = imports.iter().filter(|(from, to)| layer(to) > layer(from)).collect_vec();
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn the_checker_uses_neither_engine() {
    let has = |module: &str, names: &[&str]| module.split("::").any(|name| names.contains(&name));
    let imports = Crate::read().imports();
    let graph =
        DiGraphMap::<&str, ()>::from_edges(imports.iter().map(|(from, to)| (&**from, &**to)));
    let of_puzzles = graph.nodes().filter(|module| module.starts_with("kinds::"));
    let checks = of_puzzles.filter(|module| has(module, &["check", "rules"])).collect_vec();
    assert!(checks.len() >= 10, "{checks:?}");
    for check in checks {
        let mut used = Dfs::new(&graph, check).iter(&graph);
        let of_engine =
            used.find(|module| has(module, &["engine", "encode", "search", "preprocess"]));
        assert_eq!(of_engine, None, "{check}");
    }
}

#[test]
fn no_files_import_each_other_even_through_others() {
    let imports = Crate::read().imports();
    let graph =
        DiGraphMap::<&str, ()>::from_edges(imports.iter().map(|(from, to)| (&**from, &**to)));
    let circles = tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1).collect_vec();
    assert!(circles.is_empty(), "{}", circles.iter().map(|files| files.join(" ")).join("\n"));
}

/// The lines of the library's source, outside the folder `exempt`, that hold one of `words`. Comments
/// and unit tests are left out.
fn lines_with(words: &[&str], exempt: &str) -> Vec<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for file in WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = file.strip_prefix(&source).unwrap();
        if !file.is_file() || name.starts_with("cli") || name.starts_with(exempt) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().take_while(|line| !line.contains("test)]") && *line != "#[test]");
        for line in code.filter(|line| !line.trim_start().starts_with("//")) {
            if words.iter().any(|word| line.contains(word)) {
                found.push(format!("{}: {}", name.display(), line.trim()));
            }
        }
    }
    found
}

#[test]
fn only_one_layer_touches_the_machine() {
    let words = ["Instant", "std::thread", "rayon", "std::fs", "Command::new", "libc::"];
    assert_eq!(lines_with(&words, "os"), [] as [&str; 0]);
}

#[test]
fn the_librarys_messages_name_no_flag() {
    let flags = ('a'..='z').flat_map(|letter| [format!(" --{letter}"), format!("(--{letter}")]);
    let flags = flags.chain(["\"--".into()]).collect_vec();
    let found = lines_with(&flags.iter().map(String::as_str).collect_vec(), "sat/solver");
    // The rules' own form is that of flags, as it is in the header of a CNF.
    let found = found.iter().filter(|line| !line.starts_with("base/rules.rs")).collect_vec();
    assert!(found.is_empty(), "{found:#?}");
}
