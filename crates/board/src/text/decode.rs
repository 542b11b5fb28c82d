//! The one place where bytes become text.

use std::borrow::Cow;

use super::ReadError;

/// What stands in decoded text for bytes that were not UTF-8. It does no harm in a title or a
/// remark. In a name or a cell a reader refuses it with [`NOT_UTF8`].
pub const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// The problem with a name or a cell that holds [`UNDECODED`].
pub const NOT_UTF8: &str =
    "this is not UTF-8 text; save the file as UTF-8, or from a spreadsheet as \"CSV UTF-8\"";

/// The text of a file in UTF-8, or in UTF-16 with its byte-order mark. Every line ends in `\n`.
///
/// ```
/// use knights_board::text::decode;
///
/// assert_eq!(decode(b"\xff\xfea\x001\x00\r\x00\n\x00")?, "a1\n");
/// assert_eq!(decode(b"Zo\xeb")?, "Zo\u{fffd}");
/// # Ok::<(), knights_board::text::ReadError>(())
/// ```
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let problem = "not a text file; unpack a compressed file, save a spreadsheet as CSV, and other text as UTF-8";
        return Err(ReadError::whole(problem));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    })
}
