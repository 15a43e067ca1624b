package client

// URL returns the server's own address, without any page that [New] was given.
func (c *Client) URL() string { return c.base }
