package javacalls.vm;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * What the searches of one program have learnt about it, and what they leave out. Arithmetic that yields many values is
 * widened: its result becomes unknown. Where that turns out to matter it is pinned, and is exact again.
 */
final class Abstraction {
    /** Something that a search could not follow, so that it proves nothing. */
    record Gap(Site site, String reason) {
    }

    /** How many values an instruction may yield in a started thread, in `main`, before any thread, and if pinned. */
    private static final int FEW = 2;
    private static final int IN_MAIN = 40;
    private static final int WHILE_ALONE = 2000;
    private static final int PINNED = 20_000;

    private static final class Values {
        final Set<Object> seen = new HashSet<>();
        /** The highest limit that was passed. */
        int passed;
    }

    /** Those of the current pass. */
    final Set<Gap> gaps = new LinkedHashSet<>();
    /** What the answer takes for granted, as far as the program came across it. */
    final Set<String> assumptions = new LinkedHashSet<>();
    /** The classes of which some object's monitor is entered. */
    final Set<Type> locked = new HashSet<>();
    /** Whether something was learnt since the pass began, which therefore proves nothing. */
    boolean hasChanged;
    /** Whether threads were seen to spin for ever, which no order of locks rules out. */
    boolean maySpin;
    private final Map<Site, Values> values = new LinkedHashMap<>();
    private final Set<Site> pinned = new HashSet<>();
    private final boolean pinsBranches;
    private int features;

    /** Under `pinsBranches`, all arithmetic that decides a branch is pinned, and not only what led to a deadlock. */
    Abstraction(boolean pinsBranches, int features) {
        this.pinsBranches = pinsBranches;
        this.features = features;
    }

    void noteBranch(Site widened) {
        if (pinsBranches) {
            pin(widened);
        }
    }

    void beginPass() {
        gaps.clear();
        hasChanged = false;
    }

    /** The features are those of `javacalls.jdk.Vm`. */
    boolean uses(int feature) {
        return (features & feature) != 0;
    }

    void noteUse(int feature) {
        hasChanged |= !uses(feature);
        features |= feature;
    }

    Object widen(Site site, Object value, boolean isAlone, boolean isMain) {
        int limit = pinned.contains(site) ? PINNED : isAlone ? WHILE_ALONE : isMain ? IN_MAIN : FEW;
        Values known = values.computeIfAbsent(site, unused -> new Values());
        if (known.passed < limit) {
            known.seen.add(value);
            if (known.seen.size() <= limit) {
                return value;
            }
            known.passed = limit;
            hasChanged = true;
        }
        return new Unknown(site, true);
    }

    /** Returns whether it was not pinned before. */
    boolean pin(Site site) {
        boolean isNew = pinned.add(site);
        hasChanged |= isNew;
        return isNew;
    }

    Set<Site> widened() {
        Set<Site> sites = new LinkedHashSet<>();
        values.forEach((site, known) -> {
            if (known.passed >= (pinned.contains(site) ? PINNED : FEW)) {
                sites.add(site);
            }
        });
        return sites;
    }
}
