/** The oldest release whose dumps flinklint reads. */
public final class Flink_1_7 {
    public static void main(String[] arguments) throws Exception {
        Jobs.record(new Recorder(), Integer.parseInt(arguments[0]));
    }
}
