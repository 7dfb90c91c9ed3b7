// A bot for any game. To see a turn's lines: referee reproduce RESULTS GAME:TURN
// Standard output is for answers alone. Print all else with eprintln!, which goes to the bot's log.
use std::collections::HashMap;
use std::io::{self, BufRead};

/// For each key, the rest of each line that has it: `turn["legal"]` lists the moves, and
/// `turn["time_left"][0]` is the seconds that this one may take. What is empty has no line.
type Turn = HashMap<String, Vec<String>>;

/// Returns an index into `turn["legal"]`. This plays as many cards as it can, and never resigns.
fn choose(turn: &Turn) -> usize {
    // A bot that takes all its luck from the seed plays games that can be repeated.
    let seed: u64 = turn["seed"][0].parse().expect("the seed is a number");
    let legal = &turn["legal"];
    let cards = |index: &usize| legal[*index].matches(' ').count();
    let mut best: Vec<usize> = (0..legal.len()).filter(|&i| legal[i] != "resign").collect();
    let most = best.iter().map(cards).max();
    best.retain(|index| Some(cards(index)) == most);
    best[(seed % best.len() as u64) as usize]
}

fn main() -> io::Result<()> {
    println!("ready");
    let mut turn = Turn::new();
    for line in io::stdin().lock().lines() {
        let line = line?;
        if line == "go" {
            // A note for the replay may follow the index, after a space. println! flushes.
            println!("{}", choose(&turn));
            turn.clear();
        } else {
            let (key, rest) = line.split_once(' ').unwrap_or((&line, ""));
            turn.entry(key.to_owned()).or_default().push(rest.to_owned());
        }
    }
    Ok(())
}
