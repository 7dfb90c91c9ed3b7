// A bot for any game. To see a turn's lines: referee reproduce RESULTS GAME:TURN
// Standard output is for answers alone. Print all else to System.err, which goes to the bot's log.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

public class Bot {
    /**
     * Returns an index into turn.get("legal"). This plays as many cards as it can, and never resigns.
     *
     * <p>For each key, a turn has the rest of each line with that key: turn.get("time_left").get(0)
     * is the seconds that this move may take. What is empty has no line.
     */
    static int choose(Map<String, List<String>> turn) {
        // Seeded by the turn, so that its games can be repeated.
        var random = new SplittableRandom(Long.parseUnsignedLong(turn.get("seed").get(0)));
        var legal = turn.get("legal");
        var best = new ArrayList<Integer>();
        int most = 0;
        for (int index = 0; index < legal.size(); index++) {
            int cards = legal.get(index).split(" ").length - 1;
            if (cards < most || legal.get(index).equals("resign")) continue;
            if (cards > most) best.clear();
            most = cards;
            best.add(index);
        }
        return best.get(random.nextInt(best.size()));
    }

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("ready");
        var turn = new HashMap<String, List<String>>();
        for (String line; (line = input.readLine()) != null; ) {
            if (line.equals("go")) {
                // A note for the replay may follow the index, after a space. println flushes.
                System.out.println(choose(turn));
                turn.clear();
            } else {
                String[] parts = line.split(" ", 2);
                String rest = parts.length > 1 ? parts[1] : "";
                turn.computeIfAbsent(parts[0], key -> new ArrayList<>()).add(rest);
            }
        }
    }
}
