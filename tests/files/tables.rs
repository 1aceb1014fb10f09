//! Reading and writing text tables. Expected values are read off the input by eye.

use geocapacity::Error;
use geocapacity::io::table::{Header, Table, Values, write_atomically};
use geocapacity::report::table::{Format, Heading, Results};
use geocapacity::units::{Dimension, Unit, UnitSystem};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn table(text: &str) -> Table {
    Table::from_bytes("t.csv", text.as_bytes()).unwrap()
}

fn loads(bytes: &[u8]) -> geocapacity::Result<Vec<f64>> {
    let table = Table::from_bytes("t.csv", bytes)?;
    let load = table.required_quantity("design load", Dimension::Force)?;
    (0..table.rows()).map(|row| load.require(row)).collect()
}

fn refusal(text: &str) -> String {
    loads(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let saved = [
        "id,design load [kN]\na,12.5\nb,1250\n",
        "\u{feff}ID;Design Load (kN)\r\na;12,5\r\nb;1.250\r\n;\r\n",
        "id\tdesign_load_kN\ra\t12.5\r\rb\t1,250",
        "sep=;\nid;DesignLoad [MN]\na;0,0125\nb;1,250\n",
        "Site 4, north, revision B\nJob,1234\n\nid,design load [kN],x\na,12.5,1\nb,1 250,2\n",
        "# Made up, by us, today\nid, design load [kN]\n a , \"12.5\"\n# checked\nb, 1.25E+03 \n",
        "id,design load\n,(kN)\na,12.5 kN\nb,\"1,250.0\"\nTotal,1262.5\n",
        ",id,design load [kN],\n0,a,\"12,5\",\n1,\"b\nc\",1250,\n",
        "id,design load [kN]\na,12.5,\nb,1250,\n",
        "id,design load [kN]\n,-\na,12.5\n---,---\nb,1250\n",
        "design load [kN]\n12.5\n1250\n",
    ];
    for text in saved {
        assert_eq!(loads(text.as_bytes()).unwrap(), [12.5, 1250.0], "{text}");
    }
}

#[test]
fn legacy_encodings_keep_their_superscripts_and_degrees() {
    let text = "id;unit weight [kN/m³];phi [°]\na;18;30\n";
    let utf16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [encoding_rs::WINDOWS_1252.encode(text).0.into_owned(), utf16.collect()] {
        let table = Table::from_bytes("t.csv", &bytes).unwrap();
        let units: Vec<_> = table.columns().map(|column| column.header().unit()).collect();
        assert_eq!(units, [None, Some(Unit::KN_M3), Some(Unit::DEG)]);
    }
}

#[test]
fn a_refusal_names_the_place_and_the_cause() {
    let cases = [
        (
            "id,design load [kN]\r\n\r\na,1\r\n\r\nb,1O\r\n",
            "row 5, column \"design load [kN]\": \"1O\"",
        ),
        ("id,design load [kN]\n\"a\nb\",1\nc,NaN\n", "row 3, column"),
        ("id,design load [kN]\na,\"1,250\"\n", "ambiguous"),
        ("id;design load [kN]\na;1.250\n", "ambiguous"),
        ("id;design load [kN]\na;1,250\nb;2.5\n", "ambiguous"),
        ("id,design load [kN]\na,12,5\n", "row 2: has 3 cells"),
        ("id,design load [kN],x\na,12,5,\nb,3,\n", "row 2: has 4 cells"),
        ("id,design load [kN],x\na,1,\"b\nc,2,d\n", "row 2: a quotation mark"),
        ("id,design load [kN],x\na,1,\"b\nc,2,\"d\ne,3,f\n", "row 2: a quotation mark"),
        ("id,design load\na,1\n", "needs a unit"),
        ("id,design load [m]\na,1\n", "\"m\" is not among its units"),
        ("id,design load [kN]\na,1 MN\n", "not in the header's kN"),
        ("id,design load [kN]\na,\n", "needs a value"),
        ("id,desing load [kN]\na,1\n", "the nearest is \"desing load [kN]\""),
        ("design load [kN],design load [MN]\n1,1\n", "same quantity"),
        ("id,ID\n1,1\n", "two columns"),
        ("id,design load [kN]\n", "no rows"),
        ("1,2\n3,4\n", "no header"),
        ("\n \n", "is empty"),
    ];
    for (text, expected) in cases {
        assert!(refusal(text).contains(expected), "{text:?} gave {}", refusal(text));
    }
}

#[test]
fn tables_past_the_limits_are_refused() {
    assert!(refusal(&"a,".repeat(1001)).contains("1000 columns"));
    assert!(refusal(&",".repeat(2 << 20)).contains("longer than 1 MB"));
    assert!(refusal(&"1\n".repeat(1_000_002)).contains("1000000 rows"));
}

#[test]
fn headers_split_into_name_and_unit() {
    let cases = [
        ("su_gradient_kPa_m", "su gradient", Some(Unit::KPA_M)),
        ("Unit_Weight_kN_per_m3", "unit weight", Some(Unit::KN_M3)),
        ("Toe-depth,  ft", "toe depth", Some(Unit::FT)),
        ("mean_n", "mean n", None),
        ("φ (°)", "phi", Some(Unit::DEG)),
        ("age [days]", "age", None),
    ];
    for (text, name, unit) in cases {
        let header = Header::parse(text);
        assert_eq!((header.name(), header.unit()), (name, unit));
    }
}

#[test]
fn one_bad_cell_does_not_make_a_category() {
    let table = table("a,b,c,d\n1,x,1,65%\nn/a,y,2,0.5\n3,4,3x,\n");
    let values = |name| table.required_column(name).unwrap().values();
    assert_eq!(values("a").unwrap(), Values::Numbers(vec![Some(1.0), None, Some(3.0)]));
    assert_eq!(values("b").unwrap(), Values::Text);
    assert!(values("c").unwrap_err().to_string().contains("row 4, column \"c\""));
    assert_eq!(values("d").unwrap(), Values::Numbers(vec![Some(0.65), Some(0.5), None]));
}

#[test]
fn unknown_columns_and_library_errors_are_placed() {
    let table = table("title\nid,Width [mm],widht [mm]\na,1,2\n");
    let warnings = table.unknown_columns(&["id", "width", "wall"]);
    assert!(warnings.len() == 1 && warnings[0].to_string().ends_with("did you mean \"width\"?"));
    let cause = Box::new(Error::invalid("width", "too small"));
    let error = table.locate(Error::Item { index: 0, cause });
    assert_eq!(error.to_string(), "t.csv, row 3, column \"Width [mm]\": too small");
}

#[test]
fn results_take_each_format() {
    let headings = [Heading::new("id"), Heading::quantity("load", Unit::MN), Heading::new("ok")];
    let mut results = Results::new(headings);
    results.push(["=1+1".into(), 53_400.0.into(), true.into()]);
    results.push(["b".into(), f64::NAN.into()]);
    assert_eq!(results.render(Format::Csv), "id,load [MN],ok\n'=1+1,53.4,true\nb,,\n");
    let aligned = "id    load [MN]  ok\n----  ---------  ---\n=1+1       53.4  yes\nb\n";
    assert_eq!(results.render(Format::Table), aligned);
    let json = results.in_system(UnitSystem::Us).render(Format::Json);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json[0]["load [kip]"].as_f64().map(f64::round), Some(12_005.0));
    assert!(json[0]["id"] == "=1+1" && json[1]["ok"].is_null());
}

#[test]
fn no_format_lets_text_steer_a_terminal() {
    let text = "a\u{1b}[2J\u{9b}\u{7f}\u{7}\r\u{202e}b";
    let mut results = Results::new([Heading::new(text)]);
    results.push([text.into()]);
    for format in [Format::Table, Format::Csv, Format::Json] {
        let printed = results.render(format);
        assert!(printed.chars().all(|it| it == '\n' || (' '..='~').contains(&it)), "{printed:?}");
    }
}

/// By Unicode Annex 11, each of these ideographs fills two cells.
#[test]
fn columns_are_aligned_by_display_width() {
    let mut results = Results::new(["id", "n"].map(Heading::new));
    results.push(["杭基礎".into(), 1.into()]);
    results.push(["P2".into(), 2.into()]);
    assert_eq!(results.render(Format::Table), "id      n\n------  -\n杭基礎  1\nP2      2\n");
}

#[test]
fn a_failed_write_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    write_atomically(&path, "old").unwrap();
    write_atomically(&path, "new").unwrap();
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert!(write_atomically(&path, "newer").is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_content_panics(
        bytes in prop::collection::vec(any::<u8>(), 0..200),
        text in "([a-c0-9 ,;.\t\n\r\"'#%é−_()-]|\\[m\\]|sep=|Total|\n1,2){0,80}",
    ) {
        for content in [&bytes[..], text.as_bytes()] {
            let Ok(table) = Table::from_bytes("t", content) else { continue };
            table.unknown_columns(&["a"]);
            for column in table.columns() {
                if let Ok(Values::Numbers(numbers)) = column.values() {
                    prop_assert!(numbers.into_iter().flatten().all(f64::is_finite));
                }
            }
        }
    }

    #[test]
    fn any_header_splits(text in "\\PC{0,12}[ _(\\[]?(\\PC{0,4}|kN_m3|mm)[)\\]]?") {
        let header = Header::parse(&text);
        prop_assert!(header.is_named(header.name()));
        prop_assert_eq!(header.unit(), header.unit_text().and_then(Unit::parse));
    }

    #[test]
    fn written_results_read_back(id in "['=+@a-c1-][ -~]{0,8}[!-~]", number in -1e9..1e9f64) {
        let mut results = Results::new([Heading::new("id"), Heading::quantity("x", Unit::M).exact()]);
        results.push([id.as_str().into(), number.into()]);
        let csv = results.render(Format::Csv);
        prop_assert!(!csv.lines().any(|l| l.trim_start_matches('"').starts_with(['=', '+', '-', '@'])));
        let table = table(&csv);
        prop_assert_eq!(table.text("id")?.get(0), Some(id.as_str()));
        prop_assert_eq!(table.quantity("x", Dimension::Length)?.get(0)?, Some(number));
    }

    #[test]
    fn decimal_commas_read_as_points(number in -1e7..1e7f64, decimals in 0..6usize) {
        let point = format!("{number:.decimals$}");
        let text = format!("x;design load [kN]\n0,5;{}\n", point.replace('.', ","));
        prop_assert_eq!(loads(text.as_bytes())?, [point.parse::<f64>()?]);
    }
}
