import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class FullQueue {
    static final BlockingQueue<Integer> QUEUE = new ArrayBlockingQueue<>(2);
    static void produce() { try { for (int i = 0; i < 3; i++) QUEUE.put(i); } catch (InterruptedException e) { } }
    public static void main(String[] args) throws Exception {
        Thread producer = new Thread(FullQueue::produce);
        producer.start();
        producer.join();
        QUEUE.take();
    }
}
