//! Orders in which a sweep might take the squares.

use crate::MoveGraph;

/// A sort key from a cell's place and its line's length.
type Key = fn(u32, u32) -> (u32, u32);

/// Ways to take the cells of one line.
const WITHIN_LINE: [Key; 5] = [
    |at, _| (at % 2, at),
    |at, _| (1 - at % 2, at),
    |at, _| (0, at),
    |at, length| (at.min(length - 1 - at), at),
    |at, length| (at % 2, at.min(length - 1 - at)),
];

impl MoveGraph {
    /// Orders of the vertices that cross the board line by line, for a frontier sweep to choose
    /// from. Sweeps along the longest side come first.
    pub fn sweep_orders(&self) -> Vec<Vec<usize>> {
        let sides = self.board().sides();
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| std::cmp::Reverse(sides[axis]));
        let [long, middle, short] = axes;
        let mut orders = self.orders_along([long, middle, short]);
        // Wrapping or holes can make the second longest side the better one.
        if !self.board().is_rectangle() && sides[long] <= 4 * sides[middle].min(64) {
            orders.extend(self.orders_along([middle, long, short]));
        }
        orders
    }

    /// Orders that take the columns one after another, from the left.
    pub fn column_orders(&self) -> Vec<Vec<usize>> {
        self.orders_along([1, 0, 2])
    }

    fn orders_along(&self, [along, across, deep]: [usize; 3]) -> Vec<Vec<usize>> {
        let length = self.board().sides()[across];
        let mut orders: Vec<Vec<usize>> = Vec::new();
        for key in WITHIN_LINE {
            let mut order: Vec<usize> = (0..self.graph().vertex_count()).collect();
            order.sort_by_cached_key(|&vertex| {
                let at = self.board().position(self.square(vertex)).axes();
                (at[along], key(at[across], length), at[deep])
            });
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
        orders
    }
}
