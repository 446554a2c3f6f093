//! The words of a rule, their normal spelling, and errors that point at one.

use crate::run::Error;

/// What stands for a line break that ends an option.
pub(super) const LINE: &str = "\n";
const PAIRS: [&str; 11] = ["->", "**", "//", "<=", ">=", "==", "!=", "<<", ">>", "&&", "||"];
pub(super) const KEYWORDS: [&str; 6] = ["if", "else", "and", "or", "not", "in"];

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    /// Empty at the end.
    pub text: &'a str,
    /// In bytes from the start of the source.
    pub place: usize,
}

pub(super) fn is_word(letter: char) -> bool {
    letter.is_alphabetic() || letter.is_ascii_digit() || letter == '_'
}

/// Drops comments, spaces and the line breaks inside brackets. Any other character is a token, for the parser to judge.
pub(super) fn split(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut place, mut depth) = (Vec::new(), 0, 0usize);
    while let Some(first) = source[place..].chars().next() {
        let rest = &source[place..];
        let length = match first {
            '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        match first {
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        match first {
            '\n' | '\r' if depth == 0 => tokens.push(Token { text: LINE, place }),
            '#' | '\u{feff}' => {}
            _ if first.is_whitespace() => {}
            _ => tokens.push(Token { text: &rest[..length], place }),
        }
        place += length;
    }
    tokens.push(Token { text: "", place: source.trim_end().len() });
    tokens
}

/// Spaced as in Python's style guide.
pub(super) fn spell(tokens: &[Token<'_>]) -> String {
    let (mut text, mut is_glued, mut follows_value) = (String::new(), true, false);
    for &Token { text: token, .. } in tokens {
        let closes = matches!(token, ")" | "}" | "]");
        if !(is_glued || closes || token == "," || token == "(" && follows_value) {
            text.push(' ');
        }
        text.push_str(token);
        is_glued = matches!(token, "(" | "{" | "[") || matches!(token, "-" | "+") && !follows_value;
        follows_value = closes || token.starts_with(is_word) && !KEYWORDS.contains(&token);
    }
    text
}

/// A text in its normal spelling, with one word in the place of another.
pub(super) fn replace(text: &str, old: &str, new: &str) -> String {
    let mut tokens = split(text);
    tokens.pop();
    // Before a bracket, it is the name of a function.
    for index in 0..tokens.len() {
        if tokens[index].text == old && tokens.get(index + 1).is_none_or(|next| next.text != "(") {
            tokens[index].text = new;
        }
    }
    spell(&tokens)
}

/// The message, and below it the line with a mark under the place.
pub(super) fn error_at(source: &str, place: usize, message: &str) -> Error {
    const AROUND: usize = 50;
    let (before, after) = source.split_at(place);
    let is_in_line = |letter: &char| !['\n', '\r'].contains(letter);
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    let mut left: Vec<char> = before.chars().rev().take_while(is_in_line).take(AROUND).map(printable).collect();
    left.reverse();
    let line: String =
        left.iter().copied().chain(after.chars().take_while(is_in_line).take(AROUND).map(printable)).collect();
    let number = match source.trim_end().contains('\n') {
        true => format!("line {}: ", 1 + before.matches('\n').count()),
        false => String::new(),
    };
    Error::Rules(format!("{number}{message}\n    {line}\n    {}^", " ".repeat(left.len())))
}

/// What to write for something that the language does not have.
pub(super) fn advice(token: &str) -> Option<&'static str> {
    Some(match token {
        "/" | "÷" => "write // to divide and round down",
        "=" => "write == to compare",
        "." => "numbers are integers",
        "!" | "~" | "¬" => "write not",
        "&&" | "∧" => "write and",
        "||" | "∨" => "write or",
        "→" | "⇒" | ":" => "write ->",
        "≤" => "write <=",
        "≥" => "write >=",
        "≠" => "write !=",
        "−" | "–" | "—" => "write the plain minus sign, -",
        "×" | "·" => "write *",
        "√" => "write isqrt(n), or floor(n * sqrt(2))",
        "⌊" | "⌋" => "write floor(...)",
        "²" | "³" => "write ** for a power",
        "⊕" | "xor" => "write ^ for the nim-sum",
        "mod" => "write %",
        "else" => "put a choice of value in brackets, as in (x if c else y)",
        "for" | "where" => {
            "a name that is not the position's is chosen by the mover; state its conditions after if. \
                            Parameters come first, as in for k: n -> n - k"
        }
        "True" | "False" | "None" | "is" | "lambda" => "a rule has only integers and comparisons",
        _ => return None,
    })
}
