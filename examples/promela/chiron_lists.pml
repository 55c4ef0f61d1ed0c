/* Chiron's dispatcher, which keeps each event's artists in the order of their registration.
   A list has 1 + sum of C(N,i) * i! values. Nothing depends on the order, so chiron_bits.pml behaves alike. */
#include "chiron_clients.h"

typedef List { byte artists[N]; byte size }

inline look(list) {
    i = 0;
    do
    :: i < list.size && list.artists[i] != who -> i++
    :: else -> break
    od;
    found = i < list.size
}

inline add(list) {
    look(list);
    if
    :: !found -> list.artists[list.size] = who; list.size++
    :: else
    fi
}

inline drop(list) {
    look(list);
    if
    :: found ->
       list.size--;
       do
       :: i < list.size -> list.artists[i] = list.artists[i + 1]; i++
       :: else -> break
       od
    :: else
    fi;
    skip
}

active proctype dispatcher() {
    List first, second;
    byte who, i;
    bool found;
    do
    :: serve(first, 0)
    :: serve(second, 1)
    od
}
