package io.steadyset.cli.kubeconfig;

import java.math.BigInteger;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code HTTPS_PROXY} and {@code NO_PROXY}, as Go programs read them. */
final class Proxies {
    private Proxies() {}

    static @Nullable String forServer(URI server, Map<String, String> environment) {
        String proxy = variable(server.getScheme() + "_proxy", environment);
        String host = server.getHost().replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT);
        int port = server.getPort() >= 0 ? server.getPort() : server.getScheme().equals("https") ? 443 : 80;
        boolean direct = proxy.isEmpty()
                || Stream.of(("localhost,127.0.0.0/8,::1," + variable("no_proxy", environment))
                                .toLowerCase(Locale.ROOT)
                                .split(","))
                        .anyMatch(entry -> covers(entry.strip(), host, port));
        return direct ? null : proxy.contains("://") ? proxy : "http://" + proxy;
    }

    private static String variable(String name, Map<String, String> environment) {
        return Stream.of(name.toUpperCase(Locale.ROOT), name)
                .map(key -> environment.getOrDefault(key, ""))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static boolean covers(String entry, String host, int port) {
        if (entry.equals("*") || entry.equals(host)) return true;
        String[] range = entry.split("/", 2);
        if (range.length == 2) {
            byte[] network = io.netty.util.NetUtil.createByteArrayFromIpAddressString(range[0]);
            byte[] address = io.netty.util.NetUtil.createByteArrayFromIpAddressString(host);
            return network != null
                    && address != null
                    && network.length == address.length
                    && range[1].matches("[0-9]{1,3}")
                    && new BigInteger(1, network)
                                    .xor(new BigInteger(1, address))
                                    .bitLength()
                            <= 8 * address.length - Integer.parseInt(range[1]);
        }
        String domain = entry.replaceFirst(":" + port + "$", "").replaceFirst("^\\*\\.", ".");
        return !domain.isEmpty()
                && (domain.startsWith(".") ? host.endsWith(domain) : ("." + host).endsWith("." + domain));
    }
}
