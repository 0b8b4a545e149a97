//! Finds the ragdolls that may touch each other in this frame.

use super::{Doll, simulate};
use crate::space::scenery::Scenery;

/// Simulates each group of two or more. The order of the ragdolls decides the result, so it must be stable.
pub(crate) fn simulate_groups(dolls: Vec<&mut Doll>, scenery: &Scenery) {
    let reaches: Vec<_> = dolls.iter().map(|doll| doll.reach_in(doll.dt)).collect();
    let mut along: Vec<usize> = (0..dolls.len()).collect();
    along.sort_by(|&a, &b| reaches[a][0].x.total_cmp(&reaches[b][0].x));
    // Each points to an earlier member of its group, or to itself.
    let mut leaders: Vec<usize> = (0..dolls.len()).collect();

    for (place, &first) in along.iter().enumerate() {
        let [low, high] = reaches[first];
        for &second in along[place + 1..].iter().take_while(|&&second| reaches[second][0].x <= high.x) {
            if reaches[second][0].cmple(high).all()
                && reaches[second][1].cmpge(low).all()
                && dolls[first].dt == dolls[second].dt
            {
                let (a, b) = (leader(&mut leaders, first), leader(&mut leaders, second));
                leaders[a.max(b)] = a.min(b);
            }
        }
    }
    let mut groups: Vec<Vec<&mut Doll>> = dolls.iter().map(|_| Vec::new()).collect();
    dolls.into_iter().enumerate().for_each(|(index, doll)| groups[leader(&mut leaders, index)].push(doll));
    groups.iter_mut().filter(|group| group.len() > 1).for_each(|group| simulate(group, scenery));
}

/// The first member of a ragdoll's group. The way there is halved for the next search.
fn leader(leaders: &mut [usize], mut doll: usize) -> usize {
    while leaders[doll] != doll {
        leaders[doll] = leaders[leaders[doll]];
        doll = leaders[doll];
    }
    doll
}
