import sys

_BRING_UP = """
import fcntl, os, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS: up
os.execv(sys.argv[1], sys.argv[1:])
"""


def on_loopback(*command):
    """Gives a command a network with nothing but loopback, since launchers listen widely."""
    return ["unshare", "-rn", sys.executable, "-c", _BRING_UP, *command]
