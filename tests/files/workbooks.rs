//! xlsx in place of CSV. The workbooks are written here, after ECMA-376.

use std::io::{Cursor, Write};

use geocapacity::io::table::Table;
use geocapacity::units::Dimension;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::{Scratch, number, run};

const PILES: &str = include_str!("../../examples/data/piles.csv");
const LAYERS: &str = include_str!("../../examples/data/layers.csv");
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// The rows of simple CSV text, as a sheet's XML.
fn rows_of(csv: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let mut reader = csv::ReaderBuilder::new();
    let records =
        reader.has_headers(false).flexible(true).from_reader(csv.as_bytes()).into_records();
    records
        .map(|row| format!("<row>{}</row>", String::from_iter(row.unwrap().iter().map(cell))))
        .collect()
}

/// Each sheet is a name, its rows, and the number of times that they repeat.
fn workbook(sheets: &[(&str, &str, usize)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut part = |name: &str, pieces: &[(&str, usize)]| {
        archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        for &(text, times) in pieces {
            (0..times).for_each(|_| archive.write_all(text.as_bytes()).unwrap());
        }
    };
    let relation = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id=\"{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut listed, mut related) = (String::new(), String::new());
    for (number, &(name, rows, times)) in (1..).zip(sheets) {
        let pieces =
            [("<worksheet><sheetData>", 1), (rows, times), ("</sheetData></worksheet>", 1)];
        part(&format!("xl/worksheets/sheet{number}.xml"), &pieces);
        listed += &format!("<sheet name=\"{name}\" sheetId=\"{number}\" r:id=\"s{number}\"/>");
        related +=
            &relation(&format!("s{number}"), "worksheet", &format!("worksheets/sheet{number}.xml"));
    }
    let book = format!("<workbook xmlns:r=\"{RELATIONS}\"><sheets>{listed}</sheets></workbook>");
    part("xl/workbook.xml", &[(&book, 1)]);
    let root = relation("b", "officeDocument", "xl/workbook.xml");
    for (name, list) in [("xl/_rels/workbook.xml.rels", related), ("_rels/.rels", root)] {
        part(name, &[(&format!("<Relationships>{list}</Relationships>"), 1)]);
    }
    archive.finish().unwrap().into_inner()
}

fn refusal(rows: &str) -> String {
    let bytes = workbook(&[("Sheet1", rows, 1)]);
    let read = || Table::from_bytes("t.xlsx", &bytes)?.quantity("x", Dimension::Length)?.get(0);
    read().unwrap_err().to_string()
}

#[test]
fn the_sheets_of_one_workbook_give_what_the_csv_files_give() {
    let scratch = Scratch::new();
    let [cover, piles, layers] = ["Job 12\nRevision B", PILES, LAYERS].map(rows_of);
    let sheets = [("Cover", &*cover, 1), ("Piles", &piles, 1), ("Layers", &layers, 1)];
    let book = scratch.file("job.xlsx", workbook(&sheets));
    let results = |piles: &str, layers: &str| run(&["pile", piles, "--layers", layers]).ok().stdout;
    let expected = results("examples/data/piles.csv", "examples/data/layers.csv");
    assert_eq!(results(&book, &format!("{book}#layers")), expected);
    run(&["layers", &format!("{book}#Soil")]).refused(&["no such sheet", "Cover, Piles, Layers"]);

    let [piles, layers] = ["Piles", "Layers"].map(|sheet| format!("{book}#{sheet}"));
    run(&["pile", &piles, "--layers", &layers, "--report", &book]).refused(&["is an input"]);
}

#[test]
fn an_error_cell_and_a_formula_without_a_value_are_no_numbers() {
    let header = rows_of("id,x [m]");
    let with = |cell: &str| refusal(&format!("{header}<row><c><v>1</v></c>{cell}</row>"));
    assert!(with("<c t=\"e\"><v>#DIV/0!</v></c>").contains("row 2, column \"x [m]\""));
    assert!(with("<c><f>1+1</f></c>").contains("no saved value"));
}

/// The right values are those of the same input written plainly.
#[test]
fn text_numbers_formulas_and_formats_give_what_the_plain_file_gives() {
    let path = |name: &str| format!("tests/fixtures/faults/workbooks/{name}");
    let pile = |piles: &str, layers: &str| {
        run(&[
            "pile",
            &path(piles),
            "--layers",
            &path(layers),
            "--methods",
            "api",
            "--format",
            "csv",
        ])
    };
    let capacity = |piles, layers| number(&pile(piles, layers).rows()[0], "total [kN]").round();
    assert_eq!(capacity("pile.csv", "padded-format.xlsx"), 279.0);
    assert_eq!(capacity("calculated-formula.xlsx", "sand.csv"), 348.0);
    pile("uncalculated-formula.xlsx", "sand.csv").refused(&["row 2", "no saved value"]);
    assert!(pile("hidden-row.xlsx", "sand.csv").ok().stderr.contains("row 3 is hidden"));
    let [book, plain] = ["text-thousands.xlsx", "text-thousands.csv"]
        .map(|piles| pile(piles, "two-layers.csv").ok().stdout);
    assert_eq!(book, plain);
}

#[test]
fn only_typed_cells_show_which_mark_is_decimal() {
    let typed = |text| format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>");
    let sheet = |x: &str, y: &str| format!("{}<row>{x}{y}</row>", rows_of("x [m],y"));
    let read = |rows: String| {
        let table = Table::from_bytes("t.xlsx", &workbook(&[("Sheet1", &rows, 1)])).unwrap();
        table.required_quantity("x", Dimension::Length).unwrap().require(0).unwrap()
    };
    assert_eq!(read(sheet("<c><v>1.125</v></c>", &typed("2,5"))), 1.125);
    assert_eq!(read(sheet(&typed("1.125"), &typed("2,5"))), 1125.0);
    assert_eq!(read(sheet(&typed("1,125"), &typed("2,5"))), 1.125);
    assert_eq!(read(sheet(&typed("1.125"), &typed("2.5"))), 1.125);
    assert!(refusal(&sheet(&typed("1.125"), "<c><v>2.5</v></c>")).contains("ambiguous"));
}

#[test]
fn workbooks_of_other_formats_are_named() {
    let mut ods = ZipWriter::new(Cursor::new(Vec::new()));
    ods.start_file("content.xml", SimpleFileOptions::default()).unwrap();
    let ods = ods.finish().unwrap().into_inner();
    for (bytes, format) in [(&ods[..], ".ods"), (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls ")] {
        assert!(Table::from_bytes("t", bytes).unwrap_err().to_string().contains(format));
    }
}

/// Only Linux enforces the cap on memory.
#[test]
#[cfg(target_os = "linux")]
fn files_past_the_limits_are_refused_within_a_gigabyte() {
    let scratch = Scratch::new();
    let refused = |path: &str, cause: &str| {
        let mut capped = std::process::Command::new("sh");
        capped.args(["-c", "ulimit -v 1000000 && exec \"$0\" layers \"$1\""]);
        capped.args([env!("CARGO_BIN_EXE_geocapacity"), path]);
        crate::common::Run::of(&mut capped).refused(&[cause, "limit"]);
    };
    let megabyte = " ".repeat(1 << 20);
    refused(&scratch.file("packed.xlsx", workbook(&[("Sheet1", &megabyte, 1500)])), "unpacks");
    let nested = "<a>".repeat(1 << 18);
    refused(&scratch.file("nested.xlsx", workbook(&[("Sheet1", &nested, 100)])), "nested");
    let far = "<row r=\"1\"><c r=\"XFD1\"><v>1</v></c></row>";
    refused(&scratch.file("wide.xlsx", workbook(&[("Sheet1", far, 1)])), "columns");
    let huge = scratch.path("huge.csv");
    std::fs::File::create(&huge).unwrap().set_len(5 << 30).unwrap();
    refused(&huge, "128 MB");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_damage_to_a_workbook_panics(
        place in any::<prop::sample::Index>(),
        text in "(<c r=\"[A-Z]{0,4}[0-9]{0,8}\" t=\"[sbend]\" s=\"9\"><v>[0-9e-]{0,5}</v></c>|[<>/\"&a-z])",
        byte in any::<u8>(),
    ) {
        let mut rows = rows_of(LAYERS);
        let cells: Vec<usize> = rows.match_indices("<c").map(|(at, _)| at).collect();
        rows.insert_str(*place.get(&cells), &text);
        let mut bytes = workbook(&[("Sheet1", &rows, 1)]);
        for _ in 0..2 {
            match Table::from_bytes("t.xlsx", &bytes) {
                Ok(table) => prop_assert!(table.rows() > 0),
                Err(error) => prop_assert!(error.to_string().starts_with("t.xlsx")),
            }
            *place.get_mut(&mut bytes) = byte;
        }
    }
}
