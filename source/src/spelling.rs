//! Guessing what a misspelt name was meant to be.
//!
//! The distance between two words is the number of letters that must be inserted, deleted, changed
//! or swapped with a neighbour to turn one into the other. A guess is offered only when about a
//! third of the word, or less, is wrong: a wild guess is worse than none.

/// The candidate spelled most like `misspelt`, if any is close. Ties go to the first in
/// alphabetical order, so the order of `candidates` does not matter.
pub fn closest_spelling<'a>(
    misspelt: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let tolerance = misspelt.len() / 3;
    let lowered = misspelt.to_lowercase();
    candidates
        .into_iter()
        .filter(|&name| name != misspelt && name.len().abs_diff(misspelt.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&lowered, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::closest_spelling;

    #[test]
    fn only_near_misses_get_a_guess() {
        let names = ["printf", "puts", "x"];
        assert_eq!(closest_spelling("pirntf", names), Some("printf"));
        assert_eq!(closest_spelling("X", names), Some("x"));
        assert_eq!(closest_spelling("y", names), None);
        assert_eq!(closest_spelling("malloc", names), None);
    }
}
