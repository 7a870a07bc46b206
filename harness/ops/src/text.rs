//! Text as editors and shells save it.

/// UTF-8, or the UTF-16 that PowerShell redirects to, without its byte order mark.
/// An error is the line that cannot be read.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String, usize> {
    let unit = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            if bytes.starts_with("\u{feff}".as_bytes()) {
                bytes.drain(..3);
            }
            return String::from_utf8(bytes)
                .map_err(|error| line_at(error.as_bytes(), error.utf8_error().valid_up_to()));
        }
    };
    let (pairs, _) = bytes[2..].as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let character = character.map_err(|_| line_at(text.as_bytes(), text.len()))?;
        text.push(character);
    }
    Ok(text)
}

pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    let before = text.iter().take(offset);
    1 + before.filter(|byte| **byte == b'\n').count()
}
