"""What a desktop offers to tell idleness. As a program, it is GNOME's or logind's service on a bus."""
import socket
import struct
import sys
import threading
import time
from pathlib import Path


class Compositor:
    """A Wayland compositor with a seat and an idle notifier. `requests` has what it was sent."""

    def __init__(self, path, version):
        self.offers = [("wl_compositor", 4), ("wl_seat", 7), ("ext_idle_notifier_v1", version)]
        self.requests = []
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(path))
        self.listener.listen()
        self.client = None
        threading.Thread(target=self._serve, daemon=True).start()

    @staticmethod
    def text(name):
        return struct.pack("I", len(name) + 1) + name.encode() + bytes(4 - len(name) % 4)

    def send(self, target, event, body=b""):
        self.client.sendall(struct.pack("IHH", target, event, 8 + len(body)) + body)

    def _serve(self):
        self.client = self.listener.accept()[0]
        while len(head := self.client.recv(8, socket.MSG_WAITALL)) == 8:
            target, opcode, size = struct.unpack("IHH", head)
            body = self.client.recv(size - 8, socket.MSG_WAITALL)
            new = struct.unpack_from("I", body)[0]
            if (target, opcode) == (1, 1):
                for number, (name, version) in enumerate(self.offers, 10):
                    self.send(new, 0, struct.pack("I", number) + self.text(name) + struct.pack("I", version))
            elif (target, opcode) == (1, 0):
                self.send(new, 0, bytes(4))
            else:
                self.requests.append((target, opcode, body))

    def close(self):
        self.listener.close()
        if self.client:
            self.client.shutdown(socket.SHUT_RDWR)
            self.client.close()


def serve(address, name, path):
    """The file holds for how many seconds the user has been away."""
    import dbus
    import dbus.mainloop.glib
    import dbus.service
    from gi.repository import GLib

    class Service(dbus.service.FallbackObject):
        @dbus.service.method("org.gnome.Mutter.IdleMonitor", out_signature="t")
        def GetIdletime(self):
            return int(path.read_text()) * 1000

        @dbus.service.method(dbus.PROPERTIES_IFACE, in_signature="ss", out_signature="v")
        def Get(self, interface, key):
            away = int(path.read_text())
            return {"IdleHint": dbus.Boolean(away > 0),
                    "IdleSinceHintMonotonic": dbus.UInt64((time.monotonic() - away) * 10**6)}[key]

    bus = dbus.bus.BusConnection(address, mainloop=dbus.mainloop.glib.DBusGMainLoop())
    Service(bus, "/org")
    bus.request_name(name)
    print("ready", flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
