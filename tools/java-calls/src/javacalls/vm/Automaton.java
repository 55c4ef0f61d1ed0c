package javacalls.vm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The smallest deterministic automaton of some of a thread's calls. It starts in state 0. */
final class Automaton {
    private static final int MOST_STATES = 5000;

    record Step(Recorder.Call call, Site site, int to) {
    }

    record Place(boolean mayEnd, List<Step> steps) {
    }

    final List<Place> places = new ArrayList<>();

    Automaton(Recorder.Point start, Predicate<Recorder.Call> keeps) {
        List<Place> all = determinise(start, keeps);
        int[] block = blocks(all);
        for (int state = 0; state < all.size(); ++state) {
            if (block[state] == places.size()) {
                places.add(
                    new Place(all.get(state).mayEnd, all.get(state)
                                                         .steps.stream()
                                                         .map(step -> new Step(step.call, step.site, block[step.to]))
                                                         .toList()));
            }
        }
    }

    /** Whether it makes the same calls in every run. */
    boolean isStraight() {
        return places.stream().allMatch(place -> place.steps.size() + (place.mayEnd ? 1 : 0) <= 1);
    }

    private static List<Place> determinise(Recorder.Point start, Predicate<Recorder.Call> keeps) {
        List<Set<Recorder.Point>> sets = new ArrayList<>(List.of(Set.of(start)));
        Map<Set<Recorder.Point>, Integer> numbers = new HashMap<>();
        List<Place> places = new ArrayList<>();
        while (places.size() < sets.size()) {
            if (sets.size() > MOST_STATES) {
                throw new Behaviours.TooLong("a thread has more than " + MOST_STATES + " steps");
            }
            Map<Recorder.Call, Set<Recorder.Point>> after = new LinkedHashMap<>();
            Set<Recorder.Point> reached = new LinkedHashSet<>(sets.get(places.size()));
            for (Deque<Recorder.Point> open = new ArrayDeque<>(reached); !open.isEmpty();) {
                for (Recorder.Point next : open.poll().next) {
                    if (keeps.test(next.call)) {
                        after.computeIfAbsent(next.call, call -> new LinkedHashSet<>()).add(next);
                    } else if (reached.add(next)) {
                        open.add(next);
                    }
                }
            }
            List<Step> steps = new ArrayList<>();
            after.forEach((call, points) -> {
                if (numbers.putIfAbsent(points, sets.size()) == null) {
                    sets.add(points);
                }
                steps.add(new Step(call, points.iterator().next().site, numbers.get(points)));
            });
            places.add(new Place(reached.stream().anyMatch(point -> point.isEnd), steps));
        }
        return places;
    }

    /** Moore's refinement. Blocks are numbered by their first states. */
    private static int[] blocks(List<Place> places) {
        int[] block = new int[places.size()];
        while (true) {
            Map<List<Object>, Integer> numbers = new HashMap<>();
            int[] finer = new int[block.length];
            for (int state = 0; state < block.length; ++state) {
                Map<Recorder.Call, Integer> targets = new HashMap<>();
                for (Step step : places.get(state).steps) {
                    targets.put(step.call, block[step.to]);
                }
                finer[state] =
                    numbers.computeIfAbsent(List.of(places.get(state).mayEnd, targets), key -> numbers.size());
            }
            if (Arrays.equals(block, finer)) {
                return block;
            }
            block = finer;
        }
    }
}
