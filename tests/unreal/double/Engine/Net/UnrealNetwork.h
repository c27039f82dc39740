#pragma once

#define DOREPLIFETIME(Class, Property) OutLifetimeProps.Add({&this->Class::Property})
