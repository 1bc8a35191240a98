//! Markdown tables that also line up in a terminal.

use std::fmt;

/// A table whose first row is the heading and whose first column is a name.
pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(corner: &str, headings: impl IntoIterator<Item = String>) -> Table {
        let mut table = Table(Vec::new());
        table.row(corner, headings);
        table
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.0.push([name.to_owned()].into_iter().chain(cells).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let width = |column: usize| self.0.iter().map(|row| row[column].len()).fold(3, usize::max);
        let columns = 1..self.0[0].len();
        for (index, row) in self.0.iter().enumerate() {
            write!(formatter, "| {:<1$} |", row[0], width(0))?;
            for column in columns.clone() {
                write!(formatter, " {:>1$} |", row[column], width(column))?;
            }
            if index == 0 {
                write!(formatter, "\n|{}|", "-".repeat(width(0) + 2))?;
                for column in columns.clone() {
                    write!(formatter, "{}:|", "-".repeat(width(column) + 1))?;
                }
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_go_left_and_figures_right() {
        let mut table = Table::new("Program", ["gcc -O2".into()]);
        table.row("lua", ["1.00".into()]);
        let expected = "| Program | gcc -O2 |\n|---------|--------:|\n| lua     |    1.00 |\n";
        assert_eq!(table.to_string(), expected);
    }
}
