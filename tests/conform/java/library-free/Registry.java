import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

public class Registry {
    private final Set<Member> members = new HashSet<>();
    public synchronized void join(Member member) { members.add(member); }
    public int total() {
        List<Member> copy;
        synchronized (this) { copy = new ArrayList<>(members); }
        int sum = 0;
        for (Member member : copy) sum += member.score();
        return sum;
    }
    public static class Member {
        private int score;
        public synchronized int score() { return score; }
        public synchronized void enter(Registry registry) { score++; registry.join(this); }
    }
}
