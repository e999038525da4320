package session

func (k *Manager[A]) LockIfIdle() { k.lockIfIdle() }

func (k *Manager[A]) IsIdle() bool { return k.isIdle() }
