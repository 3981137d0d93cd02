package wire

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

// Pipe serves HTTP over in-memory connections, which testing/synctest can see
// blocking. Every request through the transport reaches handler.
func Pipe(handler http.Handler) (transport *http.Transport, stop func()) {
	l := &listener{conns: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// With no latency at all, a reply can overtake the client's writer, which then
		// drops the connection. Virtual time moves only once the writer has finished.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		time.Sleep(time.Nanosecond)
		handler.ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(l) }()

	transport = &http.Transport{DialContext: l.dial}
	return transport, func() {
		transport.CloseIdleConnections()
		_ = server.Close()
	}
}

type listener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *listener) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case l.conns <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	close(l.closed)
	return nil
}

func (l *listener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
