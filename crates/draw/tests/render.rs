//! The renderers, judged by what they put in their files.

use knights_board::Board;
use knights_draw::{
    Colour, Diagram, DrawError, Format, Marked, Page, Picture, Point, Stroke, TextStyle,
    check_memory, check_text, pdf, png, svg, text_width, wrap_text,
};
use knights_tour::{Reader, Tour, verify};

fn tour(text: &str) -> Tour {
    verify(&Reader::new().tours(text).unwrap()[0]).legal_part().clone()
}

fn as_svg(page: &Page) -> String {
    String::from_utf8(svg(page, "").unwrap()).unwrap()
}

/// The tour alone, at ten points to a square.
fn bare(tour: &Tour) -> Page {
    let diagram = Diagram::new(tour.board()).tour(tour).without_coordinates();
    let mut page = Page::new(diagram.size(10.0).0, diagram.size(10.0).1);
    diagram.draw(&mut page, Point::new(0.0, 0.0), 10.0);
    page
}

/// Decodes a PNG to a function from pixel to colour.
fn pixels(file: &[u8]) -> impl Fn(usize, usize) -> Colour + use<> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut data = vec![0; reader.output_buffer_size().unwrap()];
    let line = reader.next_frame(&mut data).unwrap().line_size;
    move |x, y| {
        let pixel = &data[y * line + 3 * x..];
        Colour(pixel[0], pixel[1], pixel[2])
    }
}

fn tour_page(tour: &Tour, title: &str) -> Page {
    Picture::tour(tour, Some(title)).unwrap().pages.remove(0)
}

const RING: &str = "1 4 7\n6 # 2\n3 8 5";

#[test]
fn the_path_runs_through_the_centres_and_closes_with_dashes() {
    let picture = as_svg(&bare(&tour(RING)));
    assert!(picture.contains("points=\"5,5 25,15 5,25 15,5 25,25 5,15 25,5 15,25\""), "{picture}");
    let dashed: Vec<_> = picture.lines().filter(|line| line.contains("dasharray")).collect();
    assert!(matches!(dashed[..], [line] if line.contains("\"15,25 5,5\"")), "{picture}");
    assert!(!as_svg(&bare(&tour("1 . .\n. . 2"))).contains("dasharray"));
}

#[test]
fn a_move_round_an_edge_leaves_and_comes_back() {
    let heading = "2 rows, 5 columns, wrapped as a cylinder; knight";
    let picture = as_svg(&bare(&tour(&format!("{heading}\n1 . . . .\n. . . 2 ."))));
    assert!(picture.contains("\"5,5 0,7.5\"") && picture.contains("\"50,7.5 35,15\""), "{picture}");
}

#[test]
fn a_box_names_its_layers() {
    let picture = as_svg(&bare(&tour("Layer 1\n1 . .\n. . .\nLayer 2\n. . 2\n. . .")));
    for text in [">Layer 1<", ">Layer 2<", ">→2<"] {
        assert_eq!(picture.matches(text).count(), 1, "{text} in {picture}");
    }
}

#[test]
fn png_shows_the_ends_the_path_and_the_hole() {
    let pixel = pixels(&png(&bare(&tour(RING)), "").unwrap());
    assert_eq!(pixel(11, 20), Colour(17, 115, 75), "the start");
    assert_eq!(pixel(51, 109), Colour(178, 44, 36), "the end");
    assert_eq!(pixel(60, 60), Colour::grey(70), "the hole");
    assert!(pixel(40, 30).0 < 60 && pixel(40, 30).2 > 130, "the path: {:?}", pixel(40, 30));
}

#[test]
fn png_draws_accents_above_their_letters() {
    let ink_above_e = |text| {
        let mut page = Page::new(20.0, 25.0);
        page.text(Point::new(0.0, 20.0), text, TextStyle::new(20.0));
        let pixel = pixels(&png(&page, "").unwrap());
        (0..80 * 33).filter(|at| pixel(at % 80, at / 80) == Colour::BLACK).count()
    };
    assert_eq!(ink_above_e("e"), 0);
    assert!(ink_above_e("é") > 20);
    assert_eq!(ink_above_e("e\u{301}"), ink_above_e("é"));
}

#[test]
fn a_title_stays_text() {
    let title = "</text><b>&é\u{7}";
    let page = tour_page(&tour(RING), title);
    let picture = String::from_utf8(svg(&page, title).unwrap()).unwrap();
    assert_eq!(picture.matches("&lt;/text&gt;&lt;b&gt;&amp;é").count(), 2);
    assert!(!picture.contains(['\u{7}']) && !picture.contains("<b>"));
    assert!(String::from_utf8_lossy(&png(&page, title).unwrap()).contains("</text><b>&é"));
    // The map from glyphs back to characters lets readers search and copy.
    assert!(String::from_utf8_lossy(&pdf(&[page], title).unwrap()).contains("<00E9>"));
}

#[test]
fn a_script_that_the_font_lacks_is_named_except_in_svg() {
    let page = tour_page(&tour(RING), "A 馬");
    let missing = DrawError::MissingCharacter { character: '馬', text: "A 馬".to_owned() };
    assert_eq!(png(&page, ""), Err(missing.clone()));
    assert_eq!(pdf(std::slice::from_ref(&page), ""), Err(missing.clone()));
    assert_eq!(check_text("A 馬"), Err(missing));
    assert!(as_svg(&page).contains(">A 馬<"));
    assert_eq!(check_text("Zoë Łódź Tiếng Việt Ελλάδα Привет ♞"), Ok(()));
}

#[test]
fn wrapped_text_fits_and_loses_nothing() {
    let (text, style) = ("A knight visits Llanfairpwllgwyngyll exactly once", TextStyle::new(10.0));
    let lines = wrap_text(text, style, 60.0);
    assert!(lines.iter().all(|line| text_width(line, style) <= 60.0), "{lines:?}");
    assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
    assert_eq!(wrap_text(text, style, 1000.0), [text]);
}

#[test]
fn a_diagram_fits_the_room_that_it_is_given() {
    for size in ["1", "3x40", "8", "4x3x7"] {
        let board: Board = size.parse().unwrap();
        let diagram = Diagram::new(&board);
        let (width, height) = diagram.size(diagram.cell_to_fit(300.0, 200.0));
        assert!(((width / 300.0).max(height / 200.0) - 1.0).abs() < 1e-4, "{size}");
    }
}

#[test]
fn png_has_no_seams_between_its_bands() {
    let mut page = Page::new(1000.0, 200.0);
    page.rectangle(Point::new(10.0, 0.0), 10.0, 200.0, Some(Colour::BLACK), None);
    page.line(&[Point::new(40.0, 0.0), Point::new(240.0, 200.0)], Stroke::new(2.0, Colour::BLACK));
    page.circle(Point::new(500.0, 100.0), 101.0, Some(Colour::BLACK), None);
    let pixel = pixels(&png(&page, "").unwrap());
    for y in 0..800 {
        assert_eq!([60, 160 + y, 2000].map(|x| pixel(x, y)), [Colour::BLACK; 3], "row {y}");
        assert_eq!([30, 180 + y].map(|x| pixel(x, y)), [Colour::WHITE; 2], "row {y}");
    }
}

#[test]
fn pdf_tags_its_fonts_as_subsets() {
    let file = pdf(&[tour_page(&tour(RING), "A ring")], "").unwrap();
    let file = String::from_utf8_lossy(&file);
    let names = ["/BaseFont /", "/FontName /"].map(|key| file.split(key).skip(1));
    let tags: Vec<&str> = names.into_iter().flatten().map(|name| &name[..7]).collect();
    assert_eq!(tags.len(), 6);
    for tag in tags {
        assert!(tag.ends_with('+') && tag[..6].bytes().all(|c| c.is_ascii_uppercase()), "{tag}");
    }
}

fn marked_svg(text: &str) -> String {
    let attempt = &Reader::new().tours(text).unwrap()[0];
    as_svg(&Picture::attempt(&Marked::new(attempt), Some("")).unwrap().pages[0])
}

#[test]
fn a_faulty_attempt_shows_every_number_and_each_wrong_move() {
    let picture = marked_svg("a1 b3 c1 d3 b3 b2");
    let lines = |colour: &str| {
        let stroke = format!("stroke=\"{colour}\"");
        picture.lines().filter(|line| line.contains("polyline") && line.contains(&stroke)).count()
    };
    assert_eq!([lines("#1f4e8c"), lines("#d63c00")], [1, 2]);
    for text in [">2,5<", ">6<", "step 5 returns to b3"] {
        assert!(picture.contains(text), "{text} in {picture}");
    }
}

#[test]
fn a_clue_grid_has_shaded_ends_and_no_path() {
    let picture = marked_svg("3 . . .\n12 . 2 .\n1 . . 10");
    assert_eq!(picture.matches("fill=\"#c8c8c8\"").count(), 2);
    assert!(
        picture.contains(">10<") && !picture.contains("<circle") && !picture.contains("missing")
    );
}

#[test]
fn a_closed_path_alone_has_no_text_and_no_ends() {
    let picture = as_svg(&Picture::path(&tour(RING), Some("")).unwrap().pages[0]);
    assert!(["<text", "<circle", "dasharray"].iter().all(|part| !picture.contains(part)));
    assert_eq!(picture.matches("stroke=\"#1f4e8c\"").count(), 2, "the path and its closing move");
}

#[test]
fn a_picture_past_the_memory_at_hand_is_refused() {
    let board: Board = "1000x1000".parse().unwrap();
    for format in [Format::Svg, Format::Png, Format::Pdf] {
        let Err(DrawError::OutOfMemory { needed, .. }) =
            check_memory(&board, false, format, 20 << 20)
        else {
            panic!("{format:?}")
        };
        assert_eq!(check_memory(&board, false, format, needed), Ok(()));
        assert!(check_memory(&board, true, format, needed).is_err());
    }
}
