/** Two clerks move money in opposite directions. They can deadlock, unless they lock the accounts in one order. */
public class Bank {
    static boolean ORDERED = false;
    static boolean VERBOSE = false;

    record Account(int number) {}

    static void transfer(Account from, Account to) {
        boolean swaps = ORDERED && from.number() > to.number();
        synchronized (swaps ? to : from) {
            synchronized (swaps ? from : to) {
                if (VERBOSE) {
                    System.out.println(from + " pays " + to);
                }
            }
        }
    }

    public static void main(String[] args) {
        Account a = new Account(1);
        Account b = new Account(2);
        new Thread(() -> transfer(a, b)).start();
        new Thread(() -> transfer(b, a)).start();
    }
}
