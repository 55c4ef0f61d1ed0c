package javacalls.jdk;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/** A writer that waits keeps new readers out, as in the JDK. */
public class ReentrantReadWriteLock implements ReadWriteLock {
    private final ReadLock readLock = new ReadLock();
    private final WriteLock writeLock = new WriteLock();
    /** Once for each hold. */
    private Thread[] readers = {};
    private Thread[] waitingWriters = {};

    public ReentrantReadWriteLock() {
    }

    public ReentrantReadWriteLock(boolean isFair) {
    }

    @Override
    public ReadLock readLock() {
        return readLock;
    }

    @Override
    public WriteLock writeLock() {
        return writeLock;
    }

    public boolean isWriteLocked() {
        writeLock.probe();
        return writeLock.owner != null;
    }

    public boolean isWriteLockedByCurrentThread() {
        return writeLock.isHeldByCurrentThread();
    }

    public int getWriteHoldCount() {
        return writeLock.getHoldCount();
    }

    public int getReadHoldCount() {
        return Queues.count(readers, Vm.currentThread());
    }

    public int getReadLockCount() {
        writeLock.probe();
        return readers.length;
    }

    public class WriteLock extends OwnedLock {
        @Override
        Object identity() {
            return ReentrantReadWriteLock.this;
        }

        @Override
        boolean isFree() {
            return owner == null && readers.length == 0;
        }

        @Override
        void block(boolean isInterruptible) {
            Vm.block(Vm.WRITE_LOCK, identity(), owner != null ? owner : readers, isInterruptible);
        }

        @Override
        void queue(boolean waits) {
            // To join the queue is to see that the lock is held, so its release must be a step of its own.
            Vm.uses(Vm.LOCK_PROBES);
            if (waits != Queues.count(waitingWriters, Vm.currentThread()) > 0) {
                waitingWriters = waits ? Queues.with(waitingWriters, Vm.currentThread())
                                       : Queues.without(waitingWriters, Vm.currentThread());
            }
        }
    }

    public class ReadLock implements Lock {
        /** Null if this thread may read. */
        private Thread hindrance() {
            if (writeLock.isHeldByCurrentThread() || getReadHoldCount() > 0) {
                return null;
            }
            return writeLock.owner != null ? writeLock.owner : waitingWriters.length > 0 ? waitingWriters[0] : null;
        }

        @Override
        public void lock() {
            Vm.point(this);
            Vm.note(writeLock.identity(), "Lock.readLock");
            while (hindrance() != null) {
                Vm.block(Vm.READ_LOCK, writeLock.identity(), hindrance(), false);
            }
            take();
        }

        @Override
        public void lockInterruptibly() throws InterruptedException {
            Vm.point(this);
            Thread.throwIfInterrupted();
            Vm.note(writeLock.identity(), "Lock.readLock");
            while (hindrance() != null) {
                Thread.await(Vm.READ_LOCK, writeLock.identity(), hindrance());
            }
            take();
        }

        @Override
        public boolean tryLock() {
            writeLock.probe();
            return tryIf(writeLock.owner == null || writeLock.isHeldByCurrentThread());
        }

        @Override
        public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
            writeLock.probe();
            Thread.throwIfInterrupted();
            return tryIf(hindrance() == null);
        }

        private boolean tryIf(boolean may) {
            Vm.note(writeLock.identity(), may ? "Lock.tryReadLock:true" : "Lock.tryReadLock:false");
            if (may) {
                take();
            }
            return may;
        }

        private void take() {
            if (getReadHoldCount() == 0) {
                Vm.acquired(writeLock.identity(), true);
            }
            readers = Queues.with(readers, Vm.currentThread());
        }

        @Override
        public void unlock() {
            if (getReadHoldCount() == 0) {
                throw new IllegalMonitorStateException();
            }
            Vm.pointIf(Vm.LOCK_PROBES);
            Vm.note(writeLock.identity(), "Lock.readUnlock");
            readers = Queues.without(readers, Vm.currentThread());
            if (getReadHoldCount() == 0) {
                Vm.released(writeLock.identity(), true);
            }
        }

        @Override
        public Condition newCondition() {
            throw new UnsupportedOperationException();
        }
    }
}
