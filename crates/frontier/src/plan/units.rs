//! Units: the classes of the cut's patterns by the degrees of the key vertices.
//!
//! Values of the key that a symmetry exchanges have equal sums, so only one of them is counted, times
//! their number. A key of two vertices has nine values. If a mirror exchanges the two, degrees (1, 2)
//! are counted twice and (2, 1) not at all.
//!
//! Without early vertices, a unit is the value of the key read in base 3, and the lowest is counted.
//!
//! With them there is a swap, and a meeting is of two patterns of the near half. Of a value and its
//! mirror image only the one with the higher position is swept, which prunes early; a partner that is
//! not swept is *turned* by the mirror into one that is. Positions fall into thirds X, Y and Z, and
//! units run through the meetings of X with X, X with Y, Y with Y, Y with Z, Z with Z and Z with X. So
//! a third of the units needs two thirds of the positions swept. Within such a block, the two
//! positions' digits alternate, so that a shorter run of units needs a shorter range of both.

use std::ops::Range;

use crate::Scheme;
use crate::cost::weights::Weights;
use crate::patterns::position::{EVERYWHERE, Positions, digits};
use crate::patterns::reading::{Reading, SlotMap};
use crate::patterns::set::PatternSet;
use crate::patterns::step::{OUTER, bit};

const BLOCKS: u32 = 6;

/// What becomes of the patterns with one value of the key.
#[derive(Clone, Copy, Default)]
pub(crate) struct Role(u32);

impl Role {
    fn new(unit: u32, multiple: usize, is_turned: bool) -> Role {
        Role(unit << 4 | (multiple as u32) << 1 | u32::from(is_turned))
    }

    #[inline]
    pub(crate) fn unit(self) -> u64 {
        (self.0 >> 4).into()
    }

    /// How many values it stands for; 0 if another stands for it.
    #[inline]
    pub(crate) fn multiple(self) -> u8 {
        (self.0 >> 1 & 7) as u8
    }

    /// Whether its opposite is the mirror image of its partner.
    #[inline]
    pub(crate) fn is_turned(self) -> bool {
        self.0 & 1 == 1
    }
}

pub(crate) struct Units {
    /// The slots in use at the cut, and those of them that are below the key.
    pub(crate) used: usize,
    free: usize,
    value: Reading,
    pub(crate) swap: Option<SlotMap>,
    mirror: Option<SlotMap>,
    /// The swap and then the mirror.
    turn: Option<SlotMap>,
    /// Whether the two sides of the join are one layer, so that a meeting and its partner are equal.
    pub(crate) meets_itself: bool,
    /// If the scheme has early vertices.
    pub(crate) positions: Option<Positions>,
    /// Where the second and the last third begin, as positions among the key's values.
    pub(crate) thirds: Option<[u64; 2]>,
    len: u64,
    /// By the value of the key.
    roles: Vec<Role>,
    /// The counted values as patterns, by unit.
    counted: Vec<u64>,
    /// Their units, and for each the predicted work on the ones before it; last, that on all.
    worked: Vec<u32>,
    work_before: Vec<f64>,
}

/// A value of the key as a pattern, and the predicted work on it.
type Weighed = (u64, f64);

impl Units {
    /// `goal` holds the near half's patterns that the far half can complete.
    pub(crate) fn new(
        scheme: &Scheme,
        first_slot: usize,
        goal: &PatternSet,
        weights: &Weights,
    ) -> Units {
        let slot = |vertex: usize| {
            first_slot + scheme.cut.iter().take_while(|&&other| other != vertex).count()
        };
        let slot_map = |image: &dyn Fn(usize) -> usize| {
            SlotMap::new(scheme.cut.iter().map(|&vertex| slot(image(vertex))).collect())
        };
        let (swap, mirror) = (scheme.swap.as_ref(), scheme.mirror.as_ref());
        let used = first_slot + scheme.cut.len();
        let digit = |at: usize, degree: usize| {
            let power = scheme.key.iter().rev().position(|&vertex| slot(vertex) == at);
            power.map_or(0, |power| degree as u64 * 3u64.pow(power as u32))
        };
        let positions = |keep: &dyn Fn(&usize) -> bool| {
            Positions::new(scheme.early.iter().copied().filter(keep).map(slot).collect())
        };
        let values = 3usize.pow(scheme.key.len() as u32);
        let mut units = Units {
            used,
            free: used - scheme.key.len(),
            value: Reading::new(used, digit),
            swap: swap.map(|swap| slot_map(&|vertex| swap[vertex])),
            mirror: mirror.map(|mirror| slot_map(&|vertex| mirror[vertex])),
            turn: swap.zip(mirror).map(|(swap, mirror)| slot_map(&|vertex| mirror[swap[vertex]])),
            meets_itself: swap.is_some() && scheme.joint_edges.is_empty(),
            positions: (!scheme.early.is_empty()).then(|| positions(&|_| true)),
            thirds: scheme.thirds,
            len: values as u64,
            roles: vec![Role::default(); values],
            counted: Vec::new(),
            worked: Vec::new(),
            work_before: vec![0.0],
        };
        let mut values = units.values(goal, weights);
        match units.positions {
            Some(_) => units.number_by_thirds(&mut values, &positions(&|v| scheme.key.contains(v))),
            None => units.number_by_value(&values),
        }
        values.retain(|&(value, _)| units.role(value).multiple() > 0);
        values.sort_by_cached_key(|&(value, _)| units.role(value).unit());
        units.weigh(values);
        units
    }

    /// The values of the key that `goal` has.
    fn values(&self, goal: &PatternSet, weights: &Weights) -> Vec<Weighed> {
        let (spreads, mut values) = (goal.spreads(), Vec::new());
        let mut waiting = if goal.is_empty() { Vec::new() } else { vec![goal.root()] };
        while let Some(branch) = waiting.pop() {
            if branch.slots > self.free {
                waiting.extend(goal.children(branch));
            } else {
                values.push((branch.prefix, weights.of(branch, &spreads)));
            }
        }
        values
    }

    fn on_key(&self, pattern: u64) -> u64 {
        pattern & !(bit(self.free) - 1)
    }

    fn mirrored(&self, pattern: u64) -> u64 {
        self.mirror.as_ref().map_or(pattern, |mirror| mirror.apply(pattern))
    }

    /// With a swap, the value of the patterns that stand for the complements.
    fn partner(&self, value: u64) -> u64 {
        self.swap.as_ref().map_or(value, |swap| self.on_key(swap.apply(self.complement(value))))
    }

    fn number_by_value(&mut self, values: &[Weighed]) {
        for &(value, _) in values {
            let (mirrored, unit) = (self.mirrored(value), self.value.of(value));
            let orbit = [value, mirrored, self.partner(value), self.partner(mirrored)];
            let orbit = orbit.map(|value| self.value.of(value));
            if orbit.iter().all(|&other| unit <= other) {
                let fixing = orbit.iter().filter(|&&other| other == unit).count();
                self.roles[unit as usize] = Role::new(unit as u32, orbit.len() / fixing, false);
            }
        }
    }

    /// Keeps only the values that are swept. `positions` reads the key alone.
    fn number_by_thirds(&mut self, values: &mut Vec<Weighed>, positions: &Positions) {
        let swept = |units: &Units, value: u64| {
            std::cmp::max_by_key(units.mirrored(value), value, |&value| positions.of(value))
        };
        values.retain(|&(value, _)| swept(self, value) == value);
        let depth = (self.used - self.free).div_ceil(2);
        let thirds = *self.thirds.get_or_insert_with(|| thirds(values, positions, depth));
        let third =
            |position: u64| thirds.iter().filter(|&&start| start <= position).count() as u32;
        self.len = u64::from(BLOCKS) * 9u64.pow(depth as u32);
        for &(value, _) in &*values {
            let partner = self.partner(value);
            let [own, other] = [value, swept(self, partner)].map(|value| positions.of(value));
            let ahead = (3 + third(other) - third(own)) % 3;
            let is_counted = ahead == 1 || (ahead == 0 && own <= other);
            let multiple = (1 + usize::from(self.mirrored(value) != value))
                * (usize::from(is_counted) << usize::from(own != other));
            let pairs = digits(own, depth).zip(digits(other, depth));
            let block = 2 * third(own) + ahead.min(1);
            let unit = pairs.fold(block, |unit, (own, other)| 9 * unit + 3 * own + other);
            let is_turned = other != positions.of(partner);
            self.roles[self.value.of(value) as usize] = Role::new(unit, multiple, is_turned);
        }
    }

    /// Takes in the counted values, in order.
    fn weigh(&mut self, values: Vec<Weighed>) {
        let work = |&(value, work): &Weighed| {
            let is_alone = self.meets_itself && self.on_key(self.opposite(value)) == value;
            if is_alone { work / 2.0 } else { work }
        };
        // Thirds of the units weigh the same, so that shards and passes end where they do.
        let third = |value| self.thirds.map_or(0, |_| 3 * self.role(value).unit() / self.len);
        let all: f64 = values.iter().map(work).sum();
        let thirds = Vec::from_iter(values.chunk_by(|a, b| third(a.0) == third(b.0)));
        let unit = |value: &Weighed| self.role(value.0).unit() as u32;
        let (mut worked, mut work_before) = (Vec::new(), vec![0.0]);
        for own in &thirds {
            let scale = all / own.iter().map(work).sum::<f64>() / thirds.len() as f64;
            for alike in own.chunk_by(|a, b| unit(a) == unit(b)) {
                let own = alike.iter().map(work).sum::<f64>() * scale;
                work_before.push(work_before[worked.len()] + own);
                worked.push(unit(&alike[0]));
            }
        }
        (self.worked, self.work_before) = (worked, work_before);
        self.counted = values.iter().map(|&(value, _)| value).collect();
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(&*self.roles) + 3 * size_of_val(&*self.counted)) as u64
    }

    #[inline]
    pub(crate) fn role(&self, pattern: u64) -> Role {
        self.roles[self.value.of(pattern) as usize]
    }

    /// How many patterns one stands for, when these units are counted.
    #[inline]
    pub(crate) fn weight(&self, pattern: u64, counted: &Range<u64>) -> u8 {
        let role = self.role(pattern);
        if counted.contains(&role.unit()) { role.multiple() } else { 0 }
    }

    #[inline]
    pub(crate) fn agree_on_key(&self, one: u64, other: u64) -> bool {
        self.on_key(one ^ other) == 0
    }

    /// The pattern that the other half needs.
    #[inline]
    pub(crate) fn complement(&self, pattern: u64) -> u64 {
        2 * (OUTER & (bit(self.used) - 1)) - pattern
    }

    /// With a swap, the symmetry that carries the far half of a meeting at `pattern` onto the near one.
    #[inline]
    pub(crate) fn carrier(&self, pattern: u64) -> Option<&SlotMap> {
        let turn = self.turn.as_ref().filter(|_| self.role(pattern).is_turned());
        turn.or(self.swap.as_ref())
    }

    /// The pattern that a near one is joined with, in the layer that serves as the far half.
    #[inline]
    pub(crate) fn opposite(&self, pattern: u64) -> u64 {
        let complement = self.complement(pattern);
        self.carrier(pattern).map_or(complement, |carrier| carrier.apply(complement))
    }

    /// The patterns of some units' counted values, live or not, and perhaps their opposites.
    pub(crate) fn patterns(&self, units: &Range<u64>, slots: usize, opposites: bool) -> PatternSet {
        let place = |unit| self.counted.partition_point(|&value| self.role(value).unit() < unit);
        let counted = &self.counted[place(units.start)..place(units.end)];
        let opposite = |&value: &u64| self.on_key(self.opposite(value));
        let mut listed = counted.to_vec();
        if opposites && self.swap.is_some() {
            listed.extend(counted.iter().map(opposite));
        }
        listed.sort_unstable();
        PatternSet::listing(slots, self.free, &listed)
    }

    /// Where some units are among those that have work.
    fn places(&self, units: &Range<u64>) -> Range<usize> {
        let place = |unit| self.worked.partition_point(|&other| u64::from(other) < unit);
        place(units.start)..place(units.end)
    }

    pub(crate) fn work(&self, units: &Range<u64>) -> f64 {
        let places = self.places(units);
        self.work_before[places.end] - self.work_before[places.start]
    }

    /// Those of some units that have work.
    pub(crate) fn counted(&self, units: &Range<u64>) -> &[u32] {
        &self.worked[self.places(units)]
    }

    /// The one of some units that has most work, or all of them if none has any.
    pub(crate) fn heaviest(&self, units: &Range<u64>) -> Range<u64> {
        let work = |place: &usize| self.work_before[place + 1] - self.work_before[*place];
        let place = self.places(units).max_by(|a, b| work(a).total_cmp(&work(b)));
        place
            .map(|place| u64::from(self.worked[place]))
            .map_or(units.clone(), |unit| unit..unit + 1)
    }

    /// Part `index` of `of` runs of about equal work. The shards of a stored scheme depend on this.
    pub(crate) fn part(&self, units: &Range<u64>, index: u64, of: u64) -> Range<u64> {
        let places = self.places(units);
        let (worked, before) = (self.counted(units), &self.work_before[places.start..=places.end]);
        let boundary = |index: u64| {
            let wanted = before[0] + self.work(units) * (index as f64 / of as f64);
            let above = before.partition_point(|&work| work < wanted).min(before.len() - 1);
            match above.checked_sub(1) {
                _ if index >= of => units.end,
                None => units.start,
                Some(below) => {
                    let nearer_below = wanted - before[below] < before[above] - wanted;
                    u64::from(worked[below]) + u64::from(!nearer_below)
                }
            }
        };
        boundary(index)..boundary(index + 1)
    }
}

/// The positions of `depth` digits that come nearest to cutting the work in three.
fn thirds(values: &[Weighed], positions: &Positions, depth: usize) -> [u64; 2] {
    let mut classes = vec![(EVERYWHERE.end, 0.0); 3usize.pow(depth as u32)];
    for &(value, work) in values {
        let position = positions.of(value);
        let class = digits(position, depth).fold(0, |class, digit| 3 * class + digit);
        let (first, sum) = &mut classes[class as usize];
        (*first, *sum) = (position.min(*first), *sum + work);
    }
    classes.retain(|&(first, _)| first != EVERYWHERE.end);
    let all: f64 = classes.iter().map(|&(_, work)| work).sum();
    [1.0, 2.0].map(|third| {
        let mut before = 0.0;
        let is_past = |&&(_, work): &&(u64, f64)| {
            before += work;
            before - work / 2.0 >= all * third / 3.0
        };
        classes.iter().find(is_past).map_or(EVERYWHERE.end, |&(first, _)| first)
    })
}
