// A bot for any game. To see a turn's lines: referee reproduce RESULTS GAME:TURN
// Standard output is for answers alone. Print all else to std::cerr, which goes to the bot's log.
#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>

// For each key, the rest of each line that has it: turn["legal"] lists the moves, and
// turn["time_left"][0] is the seconds that this one may take. What is empty has no line.
using Turn = std::map<std::string, std::vector<std::string>>;

// Returns an index into turn["legal"]. This plays as many cards as it can, and never resigns.
std::size_t choose(Turn& turn) {
    std::mt19937_64 random(std::stoull(turn["seed"][0]));  // So that its games can be repeated.
    const auto& legal = turn["legal"];
    std::vector<std::size_t> best;
    std::ptrdiff_t most = 0;
    for (std::size_t index = 0; index < legal.size(); ++index) {
        const auto cards = std::count(legal[index].begin(), legal[index].end(), ' ');
        if (cards < most || legal[index] == "resign") continue;
        if (cards > most) best.clear();
        most = cards;
        best.push_back(index);
    }
    return best[random() % best.size()];
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cout << "ready" << std::endl;
    Turn turn;
    for (std::string line; std::getline(std::cin, line);) {
        if (line == "go") {
            // A note for the replay may follow the index, after a space. std::endl flushes.
            std::cout << choose(turn) << std::endl;
            turn.clear();
        } else {
            const auto space = std::min(line.find(' '), line.size());
            turn[line.substr(0, space)].push_back(line.substr(std::min(space + 1, line.size())));
        }
    }
}
