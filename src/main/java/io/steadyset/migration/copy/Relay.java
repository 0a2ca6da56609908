package io.steadyset.migration.copy;

import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;

/** What rsync runs instead of ssh. It hands its arguments, its input and its output to the Job's own process, at a port on loopback. */
public final class Relay {
    public static final String COMMAND = "relay";

    private Relay() {}

    /** @param arguments {@link #COMMAND}, the port, the host's name, and the far end's command */
    public static void main(String... arguments) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]))) {
            socket.setTcpNoDelay(true);
            new DataOutputStream(socket.getOutputStream())
                    .writeUTF(String.join("\0", List.of(arguments).subList(3, arguments.length)));
            Thread sender = new Thread(() -> {
                try {
                    new FileInputStream(FileDescriptor.in).transferTo(socket.getOutputStream());
                    socket.shutdownOutput();
                } catch (IOException ended) {
                    // rsync says why.
                }
            });
            sender.setDaemon(true);
            sender.start();
            socket.getInputStream().transferTo(new FileOutputStream(FileDescriptor.out));
        }
    }
}
