package javacalls.vm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Something that a thread did, with all that happened before.
 *
 * @param on the object that `what` was done to, or null
 * @param isGuess whether it rests on something that is not known, so that a real run may not be able to do the same
 * @param widened the widened arithmetic that a guess is about, or null
 */
record Event(Event before, String thread, String what, HeapObject.Birth on, Site site, boolean isGuess, Site widened) {
    /** From the first on. */
    static List<Event> upTo(Event last) {
        List<Event> events = new ArrayList<>();
        for (Event event = last; event != null; event = event.before) {
            events.add(event);
        }
        Collections.reverse(events);
        return events;
    }
}
