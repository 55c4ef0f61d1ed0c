/* Two processes share a critical section. It is still open whether each raises a flag, and whether it gives way. */
typedef features { bool Flag; bool Turn }
features f;

bool wants[2];
byte turn, inside;

active [2] proctype user() {
    do
    :: if :: f.Flag -> wants[_pid] = true :: else fi;
       if :: f.Turn -> turn = 1 - _pid :: else fi;
       !wants[1 - _pid] || (f.Turn && turn == _pid);
       inside++;
       assert(inside == 1);
       inside--;
       wants[_pid] = false
    od
}
