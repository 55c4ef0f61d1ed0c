class Visitor {
    Door door = new Door();

    void visit() {
        door.open();
        door.close();
    }
}
