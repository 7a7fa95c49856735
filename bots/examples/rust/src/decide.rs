//! Your bot's brain. The plan: predict most for us, hoard cards, and make that come true.
//!
//! Every message is explained in the schema, game.proto and event.proto.

use crate::pb::{
    Award, Challenge, Deal, Event, Move, Phase, Play, Predict, Side, View, r#move::Kind,
};

/// Answers `view.prompt`; `None` plays its default move, which is always legal.
/// `_events` is all that has happened so far, should you count cards.
pub fn decide(view: &View, _events: &[Event]) -> Option<Move> {
    let kind = match view.phase() {
        Phase::Predict => predict(view),
        Phase::Deal => deal(view),
        Phase::Challenge => challenge(view),
        Phase::Duel => duel(view)?,
        Phase::Award => award(view)?,
        _ => return None,
    };
    Some(Move { kind: Some(kind) })
}

/// Expect half of the stones to go round, starting with us, and two more for us.
fn predict(view: &View) -> Kind {
    let mut stones = vec![0; view.players.len()];
    for stone in 0..(view.settings.unwrap_or_default().stones + 1) / 2 {
        stones[(view.seat() + stone) as usize % view.players.len()] += 1;
    }
    stones[view.seat() as usize] += 2;
    Kind::Predict(Predict { stones })
}

/// Keep every card.
fn deal(view: &View) -> Kind {
    let seats = vec![view.seat(); view.settings.unwrap_or_default().stones as usize];
    Kind::Deal(Deal { seats })
}

/// Take a stone from whoever has too many, or else from the middle.
fn challenge(view: &View) -> Kind {
    let from_seat = (0..view.players.len() as i32)
        .filter(|&seat| surplus(view, seat) > 0)
        .min_by_key(|&seat| -surplus(view, seat));
    Kind::Challenge(Challenge { from_seat })
}

/// If a win would let us award the stone, play the cheapest card that takes the lead.
fn duel(view: &View) -> Option<Kind> {
    let duel = view.duel.as_ref()?;
    let lead = duel.total_for - duel.total_against;
    let (side, behind) = if view.seat == view.challenger {
        (Side::For, -lead)
    } else if duel.defender.is_none() || duel.defender == view.seat {
        (Side::Against, lead)
    } else {
        return None; // In a duel, the default is to pass.
    };
    let mut lowest_first = view.hand.iter();
    let card = lowest_first.find(|card| (0..card.value).contains(&behind))?;
    Some(Kind::Play(Play {
        card: Some(*card),
        side: side.into(),
    }))
}

/// Give the stone to whoever is furthest below our prediction.
fn award(view: &View) -> Option<Kind> {
    let holder = view.duel.as_ref()?.from_seat; // It counts for its holder until now.
    let seat = (0..view.players.len() as i32)
        .min_by_key(|&seat| surplus(view, seat) - i32::from(holder == Some(seat)))?;
    Some(Kind::Award(Award { seat }))
}

/// The stones that a seat holds, less those that we predicted.
fn surplus(view: &View, seat: i32) -> i32 {
    view.players[seat as usize].stones - view.prediction[seat as usize]
}
