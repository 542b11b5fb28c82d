//! Tells the words beside a row or a move from slips within it.

use knights_board::text::UNDECODED;

use super::Read;
use super::grid::Numbers;
use super::source::Source;
use super::token::{Token, TokenKind};

/// Marks the label in `B 12 9 2`, and leaves one token for the remark in `12,9,2,well done`.
pub(super) fn set_words_aside(source: &Source<'_>, tokens: &mut Vec<Token>) {
    if let [word, number, _, _, ..] = tokens[..]
        && number.number().is_some()
        && ["row", "rank"].iter().any(|name| word.word(source).eq_ignore_ascii_case(name))
    {
        tokens.remove(1);
        tokens[0].kind = TokenKind::Label;
    }
    if let Some(at) = remark_start(source, tokens) {
        tokens.truncate(at + 1);
        tokens[at].kind = TokenKind::Remark;
    }
    if let [first, cells @ ..] = &mut tokens[..]
        && !first.is_cell()
        && cells.len() > 2
        && cells.iter().all(Token::is_cell)
    {
        let written = cells.iter().filter(|cell| cell.kind != TokenKind::Empty).count();
        let is_letter = first.word(source).chars().count() == 1;
        if (is_letter && written > 0) || (first.place().is_some() && written > 2) {
            first.kind = TokenKind::Label;
        }
    }
}

fn remark_start(source: &Source<'_>, tokens: &[Token]) -> Option<usize> {
    let at = tokens.iter().position(|token| token.kind == TokenKind::Word)?;
    let (body, remark) = tokens.split_at(at);
    let word = remark[0].word(source);
    let letters = word.chars().take(3).filter(|symbol| symbol.is_alphabetic()).count();
    let has_own_cell = remark[0].starts_cell(source);
    let is_bracketed = source.text[..remark[0].at as usize].trim_end().ends_with(['(', '#']);
    // A word with cells or squares after it is a slip among them.
    let goes_on = |token: &Token| match token.kind {
        TokenKind::Number(_) => token.starts_cell(source),
        TokenKind::Place(_) => token.starts_cell(source) || !(has_own_cell || is_bracketed),
        _ => false,
    };
    let kinds: Vec<TokenKind> = body.iter().map(|token| token.kind).collect();
    let is_body = match body.iter().filter_map(Token::place).count() {
        0 if kinds.iter().all(|&kind| kind == TokenKind::Empty) => false,
        0 if has_own_cell => body.len() > 1,
        // `8 x 8 board` is a title.
        0 => body.len() > 2 && !matches!(kinds[..], [.., TokenKind::Cross, TokenKind::Number(_)]),
        1 | 2 => has_own_cell || is_bracketed || body[0].number().is_some(),
        _ => true,
    };
    let is_word = letters == 3 || word.eq_ignore_ascii_case("ok");
    (is_word && is_body && !remark.iter().any(goes_on)).then_some(at)
}

/// A line that is mostly cells, and as long as a row beside it, is a row with a slip.
pub(super) fn check_doubtful(
    source: &Source<'_>,
    line: &[Token],
    width: Option<usize>,
) -> Read<()> {
    let written = line.iter().filter(|token| token.kind != TokenKind::Empty);
    let (cells, slips): (Vec<&Token>, Vec<&Token>) = written.partition(|token| token.is_cell());
    let fits = width.is_some_and(|width| width.abs_diff(line.len()) <= 1);
    // `Board 8 x 8` and `-- Tour --` are titles.
    let is_size = matches!(cells[..], [_, Token { kind: TokenKind::Cross, .. }, _])
        && slips.iter().all(|slip| !(cells[0].at..cells[2].at).contains(&slip.at));
    let is_title =
        is_size || cells.iter().all(|it| matches!(it.kind, TokenKind::Dash | TokenKind::Cross));
    let are_lost = slips.iter().all(|slip| slip.word(source).chars().eq([UNDECODED]));
    let is_row = fits && (cells.len() > slips.len() || are_lost) && !is_title;
    slips.first().filter(|_| is_row).map_or(Ok(()), |slip| Err(slip.unreadable(source, false)))
}

/// A row of a sparse grid has too few numbers to outvote a slip, so its blanks must tell.
pub(super) fn check_sparse_row(
    source: &Source<'_>,
    line: &[Token],
    rows: &[Vec<Token>],
) -> Read<()> {
    let shares =
        |kind| line.iter().any(|t| t.kind == kind) && rows.iter().flatten().any(|t| t.kind == kind);
    let is_row = rows.last().is_some_and(|row| row.len().abs_diff(line.len()) <= 1)
        && (shares(TokenKind::Empty) || shares(TokenKind::Blank))
        && !Numbers::of(rows.iter().flatten()).are_complete(0);
    let slip = line.iter().find(|token| is_row && !token.is_cell());
    slip.map_or(Ok(()), |slip| Err(slip.unreadable(source, false)))
}
