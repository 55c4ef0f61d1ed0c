/* A product line of data links, with 10 decisions. A sender passes numbered messages to a receiver through a relay.
   The sender adds keep-alive messages, the receiver asks for pauses, and an auditor counts the deliveries.
   `safety` says that the receiver delivers each message once, whole and in order.

   The decisions are the fields of `features`. SPIN reads the file too: -DDESIGN=n gives it the design whose bits are
   those of n. */
#ifndef MESSAGES
#define MESSAGES 3
#endif

#ifndef DESIGN
typedef features {
    bool Loses;     /* the relay may lose a message */
    bool Repeats;   /* or pass it on twice */
    bool Garbles;   /* or change its contents */
    bool Retries;   /* the sender repeats a message that is not confirmed */
    bool Numbers;   /* the receiver drops a message that it has had */
    bool Checksum;  /* and one that was changed */
    bool Complains; /* and asks for that one again */
    bool Confirms;  /* it confirms a message that it has had */
    bool Trusts;    /* the sender takes any confirmation for that of its last message */
    bool Shields;   /* the relay never loses a keep-alive message */
}
features f;
#define has(name, bit) f.name
#else
#define has(name, bit) (DESIGN >> bit & 1)
#endif

#define LOSES     has(Loses, 0)
#define REPEATS   has(Repeats, 1)
#define GARBLES   has(Garbles, 2)
#define RETRIES   has(Retries, 3)
#define NUMBERS   has(Numbers, 4)
#define CHECKSUM  has(Checksum, 5)
#define COMPLAINS has(Complains, 6)
#define CONFIRMS  has(Confirms, 7)
#define TRUSTS    has(Trusts, 8)
#define SHIELDS   has(Shields, 9)

mtype = { data, ping, ack, nak, pause };
chan up = [2] of { mtype, byte, byte };   /* kind, number, contents */
chan down = [1] of { mtype, byte, byte };
chan back = [1] of { mtype, byte };
chan audit = [1] of { byte };
byte sent, delivered;

active proctype sender() {
    byte number;
    mtype reply;
end:
    do
    :: sent < MESSAGES ->
       up ! data, sent, sent + 1;
       do
       :: back ? reply, number ->
          if
          :: reply == ack && (TRUSTS || number == sent) -> sent++; break
          :: reply == nak && RETRIES -> if :: up ! data, sent, sent + 1 :: full(up) fi
          :: else
          fi
       :: atomic { RETRIES && empty(back) && nfull(up) -> up ! data, sent, sent + 1 }
       od
    :: atomic { empty(up) -> up ! ping, 0, 0 }
    :: atomic { sent == MESSAGES && nempty(back) -> back ? _, _ }
    od
}

active proctype relay() {
    mtype kind;
    byte number, contents;
end:
    do
    :: up ? kind, number, contents ->
       if
       :: true -> down ! kind, number, contents
       :: LOSES && !(SHIELDS && kind == ping)
       :: REPEATS -> down ! kind, number, contents; down ! kind, number, contents
       :: GARBLES -> down ! kind, number, 0
       fi
    od
}

/* A reply that finds no room waits only if nothing will be sent again. */
inline offer(reply) {
    if
    :: back ! reply, number
    :: RETRIES && full(back)
    fi
}

active proctype receiver() {
    byte number, contents;
end:
    do
    :: down ? ping, _, _
    :: down ? data, number, contents ->
       if
       :: CHECKSUM && contents != number + 1 -> if :: COMPLAINS -> offer(nak) :: else fi
       :: else ->
          if
          :: NUMBERS && number != delivered -> if :: CONFIRMS -> offer(ack) :: else fi
          :: else ->
             assert(contents == delivered + 1);
             if
             :: contents == delivered + 1 -> delivered++; audit ! number
             :: else
             fi;
             offer(ack)
          fi
       fi
    :: atomic { sent < MESSAGES && empty(back) -> back ! pause, 0 }
    od
}

active proctype auditor() {
    byte count, number;
end:
    do
    :: audit ? number -> assert(number == count); count++
    od
}
