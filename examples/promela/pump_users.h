/* The users of a gas pump's queue: an operator queues the ids of two customers, and the pump takes them out. */
#ifndef N
#define N 3
#endif

chan add = [0] of { byte };
chan remove = [0] of { byte };

active proctype operator() {
    do
    :: add ! 1
    :: add ! 2
    od
}

active proctype pump() {
    do
    :: remove ? _
    od
}
